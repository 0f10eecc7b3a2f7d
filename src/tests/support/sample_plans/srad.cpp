#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan srad_sample(cl_ulong rows, cl_ulong columns) {
  std::vector<float> image = drawn<float>(rows * columns, 9);
  for (float& pixel : image) pixel += 4;
  const auto fill = [=](clfftSrad& d) {
    std::tie(d.rows, d.columns, d.lambda, d.iterations) = std::tuple(rows, columns, 0.5, 2);
    std::tie(d.regionTop, d.regionLeft, d.regionRows) = std::tuple(rows / 2, 1, 3);
  };
  return operator_sample(fmt::format("srad_{}_{}", rows, columns), clfftCreateSradPlan, fill,
                         Arrays(2, contents_of(image)));
}

const Registered<SamplePlans> srad_samples({
    .name = "srad",
    .usual = [] { return std::vector{srad_sample(9, 10)}; },
    .rarer = [] { return std::vector{srad_sample(20, 132)}; },
});

}  // namespace
}  // namespace clfft::test
