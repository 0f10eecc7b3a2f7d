#pragma once

#include <cstdint>
#include <vector>

#include "fft/math/integers.hpp"

namespace clfft::fft {

// How a coordinate along a dimension is spread over that dimension's digits.
enum class Order : std::uint8_t {
  time,       // the first digit is the most significant
  frequency,  // the first digit is the least significant: where transforms in place leave their results
  rader,      // g^m lies where time order has m, and 0 in the first spare place
};

struct Digit {
  Count radix;
  Count stride;
};

// Where one dimension of a tile lies in local memory.
struct TileAxis {
  std::vector<Digit> digits;  // in the order in which they are transformed
  Count spares = 0;           // places after the digits' own, for Rader's element 0 and a real transform's last bin
  Count nyquist = -1;         // the coordinate that lives in the last spare place, if any

  [[nodiscard]] Count spare(Count i) const {
    return digits.front().radix * digits.front().stride + i * digits.back().stride;
  }
  // Least significant first, with neighbours that count on from one another joined. Not for Rader's order.
  [[nodiscard]] std::vector<Digit> merged_digits(Order order) const;
  // Of the first `count` coordinates.
  [[nodiscard]] std::vector<std::int32_t> places(Order order, Count count) const;
};

struct Tile {
  std::vector<TileAxis> axes;  // one for each dimension of the sweep
  Count size = 0;              // in elements, padding included
};

}  // namespace clfft::fft
