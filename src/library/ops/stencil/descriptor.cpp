#include "ops/stencil/stencil.hpp"

namespace clfft::ops {
namespace {

// Small enough that the taps of a window can be counted.
Count radius_of(std::uint64_t radius, std::string_view what) {
  constexpr std::uint64_t most = (std::uint64_t{1} << 30) - 1;
  if (radius > most) throw Error(CLFFT_INVALID_ARG_VALUE, "{} is {}, and may be at most {}", what, radius, most);
  return static_cast<Count>(radius);
}

StencilProblem problem_of(const clfftStencil& given) {
  const Count rows = size_of(given.rows, "the number of rows");
  const Count columns = size_of(given.columns, "the number of columns");
  const Count batch = size_or_one(given.batch, "the batch size");
  return {.precision = precision_of(given.precision),
          .kind = base::one_of(given.kind, CLFFT_WEIGHTS, CLFFT_BOX_SUM, "kind of stencil"),
          .edge = base::one_of(given.edge, CLFFT_EDGE_CLAMP, CLFFT_EDGE_WRAP, "edge rule"),
          .radius_y = radius_of(given.radiusY, "the vertical radius"),
          .radius_x = radius_of(given.radiusX, "the horizontal radius"),
          .steps = size_or_one(given.steps, "the number of steps"),
          .batch = batch,
          .in = matrix_of(rows, columns, batch, given.in, "the input"),
          .out = matrix_of(rows, columns, batch, given.out, "the output")};
}

class Stencil : public Operator {
 public:
  explicit Stencil(const clfftStencil& given) : problem_(problem_of(given)) {}

  [[nodiscard]] const char* name() const override { return "stencil"; }
  [[nodiscard]] bool needs_double() const override { return problem_.precision == Precision::f64; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(problem_.precision);
    std::vector<Need> list{{"the input buffer", problem_.in.span, bytes, Need::Use::pre_callback},
                           {"the output buffer", problem_.out.span, bytes, Need::Use::post_callback, true}};
    if (problem_.kind == CLFFT_WEIGHTS) list.push_back({"the buffer of weights", problem_.taps(), bytes});
    return list;
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return bake_stencil(problem_, target);
  }

 private:
  StencilProblem problem_;
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftStencil& given, const ArrayReader& /*reader*/) {
  return std::make_shared<Stencil>(given);
}

}  // namespace clfft::ops
