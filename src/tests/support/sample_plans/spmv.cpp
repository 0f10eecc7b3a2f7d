#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan spmv_sample(cl_uint order) {
  const Rows rows(order);
  const auto fill = [=](clfftSpmv& d) {
    d = {d.size, CLFFT_SINGLE, order, order, rows.offsets.data(), rows.indices.data()};
  };
  return operator_sample(fmt::format("spmv_{}", order), clfftCreateSpmvPlan, fill,
                         {some_floats(rows.indices.size()), some_floats(order), some_floats(order)});
}

const Registered<SamplePlans> spmv_samples({
    .name = "spmv",
    .usual = [] { return std::vector{spmv_sample(30)}; },
    .rarer = [] { return std::vector{spmv_sample(600)}; },
});

}  // namespace
}  // namespace clfft::test
