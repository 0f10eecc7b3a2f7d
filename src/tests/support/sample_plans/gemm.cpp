#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan gemm_sample(cl_ulong m, cl_ulong n, cl_ulong k) {
  return operator_sample(fmt::format("gemm_{}_{}_{}", m, n, k), clfftCreateGemmPlan,
                         [=](clfftGemm& d) { std::tie(d.m, d.n, d.k) = std::tie(m, n, k); },
                         {some_floats(m * k), some_floats(k * n), some_floats(m * n)});
}

const Registered<SamplePlans> gemm_samples({
    .name = "gemm",
    .usual = [] { return std::vector{gemm_sample(9, 10, 11)}; },
    .rarer = [] { return std::vector{gemm_sample(70, 67, 19), gemm_sample(3, 2, 4100)}; },
});

}  // namespace
}  // namespace clfft::test
