#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan transpose_sample(cl_ulong rows, cl_ulong columns, cl_uint bytes) {
  Arrays arrays(rows == columns ? 1 : 2, contents_of(drawn<cl_uchar>(rows * columns * bytes, 256)));
  const auto fill = [=](clfftTranspose& d) {
    std::tie(d.rows, d.columns, d.elementBytes) = std::tie(rows, columns, bytes);
    d.inPlace = rows == columns ? CL_TRUE : CL_FALSE;
  };
  return operator_sample(fmt::format("transpose_{}_{}_{}", rows, columns, bytes), clfftCreateTransposePlan, fill,
                         std::move(arrays));
}

const Registered<SamplePlans> transpose_samples({
    .name = "transpose",
    .usual = [] { return std::vector{transpose_sample(20, 13, 4)}; },
    .rarer =
        [] {
          return std::vector{transpose_sample(70, 70, 8), transpose_sample(72, 136, 1), transpose_sample(131, 67, 2),
                             transpose_sample(131, 133, 15)};
        },
});

}  // namespace
}  // namespace clfft::test
