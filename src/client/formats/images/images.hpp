#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/matrix.hpp"

// Pixels keep their values and their type, with no scaling or gamma. An image has the axes pages, channels, rows and
// columns, less either of the first two that has length 1. A palette is looked up, and alpha is left out with a note.
namespace clfft::client {

// PGM and PPM, in text or binary, of 8 or 16 bits. PBM is recognised too, and refused by name.
[[nodiscard]] bool is_netpbm(std::string_view bytes);
[[nodiscard]] Matrix read_netpbm(std::string_view bytes, const std::string& path);

[[nodiscard]] bool is_png(std::string_view bytes);
[[nodiscard]] Matrix read_png(std::string_view bytes, const std::string& path);

[[nodiscard]] bool is_tiff(std::string_view bytes);
[[nodiscard]] Matrix read_tiff(std::string_view bytes, const std::string& path);

// Writes PGM or PNG, as the extension says, rounded and clipped to 0..white; with no white given, to 255 if that holds
// it all and else to 65535. Returns a warning if any pixel was clipped.
std::string write_image(const std::string& path, const Matrix& image);

// Of 8 or 16 bits, with the axes channels, rows and columns. There is 1 channel, or in a PNG there may be 3.
void write_pgm(const std::string& path, const NpyArray& plane, unsigned white);
void write_png(const std::string& path, const NpyArray& planes);

// Throws in a program without libtiff.
void require_tiff_writer(const std::string& path);
// Keeps the type and every value. Each matrix of a batch is a page.
void write_tiff(const std::string& path, const Matrix& matrix);

// What the readers share.

// Throws if so many samples are past a limit.
void admit_pixels(std::size_t rows, std::size_t columns, std::size_t planes, std::size_t sample_bytes);
// From rows x columns x samples to 1 x channels x rows x columns, with the first `channels` samples of each pixel.
[[nodiscard]] NpyArray planes_of(const NpyArray& pixels, std::size_t channels);
// Of an array with all four axes.
[[nodiscard]] Matrix image_of(NpyArray planes, unsigned white, bool had_alpha, const std::string& path);

}  // namespace clfft::client
