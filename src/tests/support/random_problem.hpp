#pragma once

#include <cstdint>

#include "support/problem.hpp"

namespace clfft::test {

// The same problem for the same seed. Consecutive seeds step through the kinds and the devices.
[[nodiscard]] Problem random_problem(std::uint64_t seed);

// Of 20,000 points and more, which take several passes on a real device, and mostly in the plain layouts that users
// bring and the planner has short cuts for.
[[nodiscard]] Problem large_random_problem(std::uint64_t seed);

}  // namespace clfft::test
