#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/elements.hpp"

namespace clfft::codegen {

// Kernels reach a callback through a function of one fixed shape, which takes the array, the offset, the userdata, the
// value if it is a post-callback's, and the local memory if it asked for any.
struct Adapter {
  base::Callback callback;
  bool post;
  std::string element;  // the type of the value
  // Of a transform's array, which is passed as two planes whatever its layout, and its elements as pairs of reals.
  std::optional<base::Layout> layout;

  [[nodiscard]] const char* name() const { return post ? "clfft_post" : "clfft_pre"; }
  [[nodiscard]] const char* offset_type() const { return callback.wide_offsets ? "ulong" : "uint"; }
  // For each userdata pointer, a comma, `type` and a name.
  [[nodiscard]] std::string userdata(const char* type = "") const;
};

// Adapters are declared before the kernels, and defined after the users' text, which comes after the kernels. So no
// name of the users' meets one of ours. Their macros begin after our text, and ours end before theirs; whatever else we
// declare outside a function begins with `clfft_`.
[[nodiscard]] std::string declarations(const std::vector<Adapter>& adapters);
[[nodiscard]] std::string with_callbacks(std::string kernels, const std::vector<Adapter>& adapters);

}  // namespace clfft::codegen
