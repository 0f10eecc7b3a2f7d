#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan queens_sample(cl_ulong order) {
  return operator_sample(fmt::format("queens_{}", order), clfftCreateQueensPlan,
                         [=](clfftQueens& d) { d.order = order; }, {blank_ints(6)});
}

const Registered<SamplePlans> queens_samples({
    .name = "queens",
    .usual = [] { return std::vector{queens_sample(6)}; },
    .rarer = [] { return std::vector{queens_sample(9)}; },
});

}  // namespace
}  // namespace clfft::test
