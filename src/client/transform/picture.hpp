#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "formats/npy.hpp"

namespace clfft::client::transform {

// What the numbers of a result are. All but samples are shown in decibels.
enum class Quantity : std::uint8_t { samples, amplitudes, powers, decibels };

struct PictureStyle {
  Quantity quantity = Quantity::samples;
  bool has_one_axis = false;  // A few such items are drawn as graphs.
  bool has_frames = false;    // The last two axes are frequency, which is to run upwards, and time.
  unsigned white = 0;         // Of the input, if it was an image.
};

struct Picture {
  NpyArray planes;     // Bytes, as write_png() takes them.
  std::string legend;  // The values at the two ends of the scale.
};

[[nodiscard]] Picture picture_of(const NpyArray& result, const PictureStyle& style);

}  // namespace clfft::client::transform
