#include <array>
#include <utility>

#include "ops/transpose/transpose.hpp"

namespace clfft::ops {
namespace {

// Of one of OpenCL C's scalar or vector types, or 0 for any other name.
Count bytes_of_type(std::string_view name) {
  constexpr std::array<std::pair<const char*, Count>, 10> scalars{{{"char", 1},
                                                                   {"uchar", 1},
                                                                   {"short", 2},
                                                                   {"ushort", 2},
                                                                   {"int", 4},
                                                                   {"uint", 4},
                                                                   {"float", 4},
                                                                   {"long", 8},
                                                                   {"ulong", 8},
                                                                   {"double", 8}}};
  for (const auto& [scalar, bytes] : scalars) {
    if (name == scalar) return bytes;
    for (const Count lanes : {2, 4, 8, 16})
      if (name == fmt::format("{}{}", scalar, lanes)) return bytes * lanes;
  }
  return 0;
}

TransposeProblem problem_of(const clfftTranspose& given) {
  if (given.elementBytes < 1 || given.elementBytes > 16)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the element size is {} bytes, and must be from 1 to 16", given.elementBytes);
  const Count rows = size_of(given.rows, "the number of rows");
  const Count columns = size_of(given.columns, "the number of columns");

  TransposeProblem problem;
  problem.batch = size_or_one(given.batch, "the batch size");
  problem.element_bytes = given.elementBytes;
  problem.in_place = given.inPlace != 0;
  if (problem.in_place && rows != columns)
    throw Error(CLFFT_INVALID_ARG_VALUE, "only a square can be transposed in place, and A is {} x {}", rows, columns);
  problem.a = matrix_of(rows, columns, problem.batch, given.a, "A");
  problem.b = problem.in_place ? problem.a : matrix_of(problem.a.columns, problem.a.rows, problem.batch, given.b, "B");
  if (given.callbackType == nullptr) return problem;

  problem.callback_type = given.callbackType;
  if (bytes_of_type(problem.callback_type) != problem.element_bytes)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the callbacks' type \"{}\" is not one of OpenCL C's types of {} bytes",
                problem.callback_type, problem.element_bytes);
  return problem;
}

class Transpose : public Operator {
 public:
  explicit Transpose(const clfftTranspose& given) : problem_(problem_of(given)) {}

  [[nodiscard]] const char* name() const override { return "transpose"; }
  [[nodiscard]] bool needs_double() const override { return problem_.callback_type.starts_with("double"); }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = problem_.element_bytes;
    if (problem_.in_place) return {{"the buffer of A", problem_.a.span, bytes, Need::Use::both_callbacks}};
    return {{"the buffer of A", problem_.a.span, bytes, Need::Use::pre_callback},
            {"the buffer of B", problem_.b.span, bytes, Need::Use::post_callback, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    // A guess would convert numbers where it should move bits, and nothing would say so.
    if ((target.pre || target.post) && problem_.callback_type.empty())
      throw Error(CLFFT_INVALID_PLAN, "a transpose with a callback needs the callbackType of its descriptor");
    return bake_transpose(problem_, target);
  }

 private:
  TransposeProblem problem_;
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftTranspose& given, const ArrayReader& /*reader*/) {
  return std::make_shared<Transpose>(given);
}

}  // namespace clfft::ops
