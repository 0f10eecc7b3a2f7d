#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clfft::client {

// Words for a message, such as "this is an HDF5 file; save the array as .npy", if the first bytes tell the format.
// A reader asks once it knows that the format is none of its own.
[[nodiscard]] std::optional<std::string> named_format(std::string_view bytes);

// Throws if the text is in a notation that would else be taken for headings or bad numbers, such as JSON or GML.
void refuse_other_notations(std::string_view text, std::string_view path);
// The same for the meshes of other programs.
void refuse_other_meshes(std::string_view text, std::string_view path);

}  // namespace clfft::client
