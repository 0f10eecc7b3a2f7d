#pragma once

#include <string>
#include <string_view>

#include "formats/matrix.hpp"

// Netpbm's grey images: P2 in text and P5 in binary, of 8 or 16 bits.
namespace clfft::client {

// Also true of its colour and one-bit siblings, which the reader refuses by name.
[[nodiscard]] bool is_netpbm(std::string_view bytes);

[[nodiscard]] Matrix read_pgm(std::string_view bytes, const std::string& path);

// Writes P5, rounded and clipped to 0..white; with no white given, to 255 if that holds it all and else to 65535.
// Returns a warning if any pixel was clipped.
std::string write_pgm(const std::string& path, const Matrix& image);

}  // namespace clfft::client
