#pragma once

#include <string>

#include "system/path.hpp"

namespace clfft::client::callbacks {

struct Snippet {
  std::string name;  // Of the function to call.
  std::string source;
};

// With no `name`, the callback is the function called `customary_name`, or else the last that the file defines.
[[nodiscard]] Snippet read_snippet(const Path& path, const std::string& name, const std::string& customary_name);

}  // namespace clfft::client::callbacks
