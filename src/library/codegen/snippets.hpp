#pragma once

#include <span>
#include <string>

namespace clfft::codegen {

// OpenCL C written by a user.
struct Snippet {
  std::string label;  // the file name under which the compiler's log shows its lines
  std::string source;
};

// The snippets as one text, each line keeping its number. A definition that an earlier snippet holds verbatim is
// left out of the later ones, so that callbacks can share helpers.
[[nodiscard]] std::string joined(std::span<const Snippet> snippets);

}  // namespace clfft::codegen
