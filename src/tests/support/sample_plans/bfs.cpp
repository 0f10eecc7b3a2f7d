#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan bfs_sample(cl_uint vertices, cl_uint source) {
  const auto fill = [=, rows = Rows(vertices)](clfftBfs& d) {
    d = {d.size, vertices, rows.offsets.data(), rows.indices.data()};
  };
  return operator_sample(fmt::format("bfs_{}", vertices), clfftCreateBfsPlan, fill,
                         {contents_of(std::vector{source}), blank_ints(vertices)});
}

const Registered<SamplePlans> bfs_samples({
    .name = "bfs",
    .usual = [] { return std::vector{bfs_sample(30, 4)}; },
    .rarer = [] { return std::vector{bfs_sample(1500, 3)}; },
});

}  // namespace
}  // namespace clfft::test
