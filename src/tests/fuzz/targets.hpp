#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::fuzz {

// A parser under test. Both functions use files in the working directory.
struct Target {
  std::string_view name;
  // Throws std::runtime_error to refuse the input, and aborts if what it accepted is unsound.
  std::function<void(const std::string& input)> read;
  // Inputs that it accepts.
  std::function<std::vector<std::string>()> seeds;
};

[[nodiscard]] std::vector<Target> targets();

}  // namespace clfft::fuzz
