#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan lu_sample(cl_ulong rows, cl_ulong columns) {
  Arrays arrays{pivoted_matrix(rows, columns), blank_ints(columns), blank_ints(1)};
  if (rows == columns) arrays.push_back(some_floats(2));
  return operator_sample(
      fmt::format("lu_{}_{}", rows, columns), clfftCreateLuPlan,
      [=](clfftLu& d) { std::tie(d.rows, d.columns) = std::tie(rows, columns); }, std::move(arrays));
}

const Registered<SamplePlans> lu_samples({
    .name = "lu",
    .usual = [] { return std::vector{lu_sample(6, 6)}; },
    .rarer = [] { return std::vector{lu_sample(70, 70), lu_sample(1100, 5)}; },
});

}  // namespace
}  // namespace clfft::test
