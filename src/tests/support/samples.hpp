#pragma once

#include "support/problem.hpp"

// For tests that need some plan and not a particular one. Sharing them saves compiles.
namespace clfft::test {

[[nodiscard]] inline Problem one_pass() { return c2c({64}).times({17}); }
[[nodiscard]] inline Problem several_passes() { return c2c({512}).times({5}).on(Pose::cramped_gpu); }

[[nodiscard]] inline cl::Buffer zeros(std::size_t bytes) { return upload(std::vector<cl_uchar>(bytes)); }

}  // namespace clfft::test
