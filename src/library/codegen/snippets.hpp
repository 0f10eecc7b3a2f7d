#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clfft::codegen {

// OpenCL C written by a user.
struct Snippet {
  std::string label;  // the file name under which the compiler's log shows its lines
  std::string source;
};

// The snippets as one text, each line keeping its number. A definition that an earlier snippet holds verbatim is
// left out of the later ones, so that callbacks can share helpers.
[[nodiscard]] std::string joined(std::span<const Snippet> snippets);

// A whole program: our own text, the users' snippets if there are any, and the definitions through which ours calls
// theirs. No name of theirs meets one of ours. Their macros begin after our text, and ours end before theirs; whatever
// else we declare outside a function, and every word in `calls` that is not OpenCL's, begins with `clfft_`.
[[nodiscard]] std::string with_snippets(std::string own, std::span<const Snippet> snippets, std::string_view calls);

}  // namespace clfft::codegen
