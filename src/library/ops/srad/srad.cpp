#include "ops/srad/diffusion.hpp"

namespace clfft::ops::srad {
namespace {

// Small enough that kernels can count past the edge in an int.
Count side_of(std::uint64_t side, std::string_view what) {
  constexpr std::uint64_t most = std::uint64_t{1} << 30U;
  if (side == 0 || side > most)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the number of {} is {}, and must be from 1 to {}", what, side, most);
  return static_cast<Count>(side);
}

Range range_of(std::uint64_t first, std::uint64_t count, std::uint64_t side, std::string_view what) {
  if (first >= side)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the region's {0} start at {1}, and the image has {2} {0}", what, first, side);
  if (count > side - first)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the region has {0} {1} from {2} on, and the image has {3} {1}", count, what,
                first, side);
  return {static_cast<Count>(first), static_cast<Count>(count == 0 ? side : first + count)};
}

// Up to 1, a step makes each pixel a weighted mean of itself and its neighbours.
double lambda_of(double lambda) {
  if (lambda > 0 && lambda <= 1) return lambda;
  throw Error(CLFFT_INVALID_ARG_VALUE, "lambda is {}, and must be above 0 and at most 1", lambda);
}

Diffusion diffusion_of(const clfftSrad& given) {
  const Count rows = side_of(given.rows, "rows"), columns = side_of(given.columns, "columns");
  const Count batch = size_or_one(given.batch, "the batch size");
  return {.precision = precision_of(given.precision),
          .images = matrix_of(rows, columns, batch, {given.leading, given.distance}, "the images"),
          .batch = batch,
          .lambda = lambda_of(given.lambda),
          .region_rows = range_of(given.regionTop, given.regionRows, given.rows, "rows"),
          .region_columns = range_of(given.regionLeft, given.regionColumns, given.columns, "columns")};
}

class Srad : public Operator {
 public:
  explicit Srad(const clfftSrad& given)
      : diffusion_(diffusion_of(given)), iterations_(size_or_one(given.iterations, "the number of iterations")) {}

  [[nodiscard]] const char* name() const override { return "srad"; }
  [[nodiscard]] bool needs_double() const override { return diffusion_.precision == Precision::f64; }
  [[nodiscard]] Count step_count() const override { return iterations_; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(diffusion_.precision);
    return {{"the input buffer", diffusion_.images.span, bytes, Need::Use::pre_callback},
            {"the output buffer", diffusion_.images.span, bytes}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return bake_diffusion(diffusion_, target);
  }

 private:
  Diffusion diffusion_;
  Count iterations_;
};

}  // namespace
}  // namespace clfft::ops::srad

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftSrad& given, const ArrayReader& /*reader*/) {
  return std::make_shared<srad::Srad>(given);
}

}  // namespace clfft::ops
