#include "runtime/opencl/build_log.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <string_view>

namespace clfft::runtime {
namespace {

constexpr std::string_view unnamed = "<kernel>:", directive = "#line ";

std::string place_of(long long physical, const std::string& source) {
  std::string name = "<kernel>";
  unsigned long long number = 1;
  std::istringstream lines(source);
  for (std::string line; --physical > 0 && std::getline(lines, line);) {
    if (line.starts_with(directive))
      std::istringstream(line.substr(directive.size())) >> number >> std::quoted(name);
    else
      ++number;
  }
  return fmt::format("{}:{}", name, number);
}

}  // namespace

std::string with_lines_renumbered(std::string log, const std::string& source) {
  for (std::size_t at = 0; (at = log.find(unnamed, at)) != std::string::npos;) {
    char* end = nullptr;
    const long long physical = std::strtoll(log.data() + at + unnamed.size(), &end, 10);
    if (physical <= 0) {
      at += unnamed.size();
      continue;
    }
    const std::string place = place_of(physical, source);
    log.replace(at, end - (log.data() + at), place);
    at += place.size();  // the user's name for a file may itself look like a place
  }
  return log;
}

}  // namespace clfft::runtime
