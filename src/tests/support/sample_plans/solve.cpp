#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan solve_sample(cl_ulong order) {
  std::vector<float> factors = drawn<float>(order * order, 3);
  for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = i % (order + 1) == 0 ? 2 : factors[i] / 64;
  const std::vector<cl_int> pivots(order, static_cast<cl_int>(order - 1));
  return operator_sample(fmt::format("solve_{}", order), clfftCreateSolvePlan,
                         [=](clfftSolve& d) { std::tie(d.order, d.columns) = std::tuple(order, 3); },
                         {contents_of(factors), contents_of(pivots), some_floats(3 * order)});
}

const Registered<SamplePlans> solve_samples({
    .name = "solve",
    .usual = [] { return std::vector{solve_sample(6)}; },
    .rarer = [] { return std::vector{solve_sample(40)}; },
});

}  // namespace
}  // namespace clfft::test
