#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <ostream>
#include <string>

#include "support/problem.hpp"

namespace clfft::test {

// One line that tells the problem from every other.
[[nodiscard]] std::string describe(const Problem& problem);

// The command that runs the same problem, where the client's flags can express it.
[[nodiscard]] std::optional<std::string> client_command(const Problem& problem, clfftDirection direction);

std::ostream& operator<<(std::ostream& stream, const Problem& problem);

// The description as the name of a parameterised test.
[[nodiscard]] std::string test_name(const testing::TestParamInfo<Problem>& info);

}  // namespace clfft::test
