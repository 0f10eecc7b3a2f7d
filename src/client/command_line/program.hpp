#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/positional_options.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "opencl/device.hpp"

namespace clfft::client {

namespace po = boost::program_options;

using Flags = po::variables_map;

inline constexpr unsigned help_columns = 110;

// What sets one client apart. The flags for help, versions and the choice of device are common to all.
struct Program {
  std::string usage;
  po::options_description options;
  po::positional_options_description positional;
  std::function<bool(const Flags&, const Device&)> run;  // Says whether every check passed.
  bool takes_cuda = true;
  bool runs_after_version = true;  // Else --version alone prints and exits.
  // Abbreviations that a release took and that later flags made ambiguous, with the flags that they still stand for.
  std::map<std::string, std::string> abbreviations{};
};

// The whole of a client's main(): the exit status is 0, or 1 after an error or a failed check.
[[nodiscard]] int run_program(int argc, const char* const* argv, const std::function<Program()>& describe) noexcept;

// The value of a flag that takes a number from 0 up. Boost alone would let -1 wrap around.
[[nodiscard]] po::typed_value<std::size_t>* count_value();
[[nodiscard]] po::typed_value<std::size_t>* count_value(std::size_t fallback);

[[nodiscard]] inline bool given(const Flags& flags, const std::string& name) {
  return flags.contains(name) && !flags[name].defaulted();
}
// Throws "--NAME REASON" if one of them is given.
void forbid(const Flags& flags, std::initializer_list<const char*> names, std::string_view reason);

[[nodiscard]] inline std::size_t count_of(const Flags& flags, const std::string& name) {
  return flags[name].as<std::size_t>();
}
[[nodiscard]] inline std::string text_of(const Flags& flags, const std::string& name) {
  return flags.contains(name) ? flags[name].as<std::string>() : "";
}

}  // namespace clfft::client
