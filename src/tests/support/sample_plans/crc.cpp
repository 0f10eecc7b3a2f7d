#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan crc_sample(cl_ulong bytes, cl_ulong batch) {
  const auto fill = [=](clfftCrc& d) { std::tie(d.bytes, d.batch) = std::tie(bytes, batch); };
  return operator_sample(fmt::format("crc_{}_{}", bytes, batch), clfftCreateCrcPlan, fill,
                         {contents_of(drawn<cl_uchar>(bytes * batch, 256)), blank_ints(batch)});
}

const Registered<SamplePlans> crc_samples({
    .name = "crc",
    .usual = [] { return std::vector{crc_sample(301, 3)}; },
    .rarer = [] { return std::vector{crc_sample(70001, 1)}; },
});

}  // namespace
}  // namespace clfft::test
