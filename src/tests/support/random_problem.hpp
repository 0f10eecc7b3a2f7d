#pragma once

#include <cstdint>

#include "support/problem.hpp"

namespace clfft::test {

// The same problem for the same seed. Consecutive seeds step through the kinds and the devices.
[[nodiscard]] Problem random_problem(std::uint64_t seed);

}  // namespace clfft::test
