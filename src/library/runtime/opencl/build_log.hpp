#pragma once

#include <string>

namespace clfft::runtime {

// NVIDIA's compiler ignores #line, and places all that it reports in "<kernel>". This gives those places the names and
// numbers that the source's directives ask for.
[[nodiscard]] std::string with_lines_renumbered(std::string log, const std::string& source);

}  // namespace clfft::runtime
