#pragma once

#include <cstdint>
#include <vector>

#include "fft/math/integers.hpp"

// A tile is the part of an array that one work-group transforms at a time, and a place is where local memory holds one
// of its elements. A dimension that is transformed with the radices 4 and 6 has two digits, with strides of 6 places
// and 1 unless it is padded. kernel/iteration.cpp has a diagram.
namespace clfft::fft {

// How a coordinate along a dimension is spread over that dimension's digits.
enum class Order : std::uint8_t {
  time,       // the first digit is the most significant
  frequency,  // the first digit is the least significant: where transforms in place leave their results
  rader,      // permuted as rader_order() says, with 0 in the first spare place
};

// One digit of a number in mixed radices.
struct Digit {
  Count radix;
  Count stride;  // how far one unit of it moves
};

// Where one dimension of a tile lies in local memory.
struct TileAxis {
  std::vector<Digit> digits;  // in the order in which they are transformed
  Count spares = 0;           // places after the digits' own, for Rader's element 0 and a real transform's last bin
  Count nyquist = -1;         // the coordinate that lives in the last spare place, if any

  // The place of spare number i.
  [[nodiscard]] Count spare(Count i) const {
    return digits.front().radix * digits.front().stride + i * digits.back().stride;
  }
  // Least significant first, with neighbours that count on from one another joined. Not for Rader's order.
  [[nodiscard]] std::vector<Digit> merged_digits(Order order) const;
  // The places of the first `count` coordinates.
  [[nodiscard]] std::vector<std::int32_t> places(Order order, Count count) const;
};

struct Tile {
  std::vector<TileAxis> axes;  // one for each dimension of the sweep
  Count size = 0;              // in elements, padding included
};

}  // namespace clfft::fft
