#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan inverse_sample(cl_ulong order) {
  return operator_sample(fmt::format("inverse_{}", order), clfftCreateInversePlan,
                         [=](clfftInverse& d) { d.order = order; },
                         {pivoted_matrix(order, order), blank_ints(order), blank_ints(1)});
}

const Registered<SamplePlans> inverse_samples({
    .name = "inverse",
    .usual = [] { return std::vector{inverse_sample(6)}; },
    .rarer = [] { return std::vector{inverse_sample(36)}; },
});

}  // namespace
}  // namespace clfft::test
