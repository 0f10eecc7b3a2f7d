#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan swat_sample(cl_ulong query_length, bool global) {
  constexpr cl_uint letters = 4;
  constexpr cl_ulong subjects = 9;
  std::vector<cl_int> matrix(std::size_t{letters} * letters, -1);
  for (std::size_t i = 0; i < matrix.size(); i += letters + 1) matrix[i] = 3;
  std::vector<cl_ulong> offsets{0};
  for (cl_ulong i = 0; i < subjects; ++i) offsets.push_back(offsets.back() + 5 * i);
  const auto fill = [=, residues = drawn<cl_uchar>(offsets.back(), letters)](clfftSwat& d) {
    d = {d.size,
         {static_cast<cl_bool>(global), letters, matrix.data(), 4, 1},
         subjects,
         offsets.data(),
         residues.data(),
         query_length,
         1};
  };
  return operator_sample(fmt::format("swat_{}", query_length), clfftCreateSwatPlan, fill,
                         {contents_of(drawn<cl_uchar>(query_length, letters)), blank_ints(subjects)});
}

const Registered<SamplePlans> swat_samples({
    .name = "swat",
    .usual = [] { return std::vector{swat_sample(20, false)}; },
    .rarer = [] { return std::vector{swat_sample(600, true)}; },
});

}  // namespace
}  // namespace clfft::test
