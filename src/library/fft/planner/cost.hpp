#pragma once

#include "fft/planner/mapping.hpp"
#include "fft/schedule.hpp"

namespace clfft::fft {

// What the two cost models are made from.

[[nodiscard]] constexpr double real(Count count) { return static_cast<double>(count); }

// The arithmetic instructions in one iteration of a step.
[[nodiscard]] double arithmetic_of(const Step& step);

// Bytes of one element in each of a view's planes.
[[nodiscard]] Count element_bytes(const View& view, const Mapping& mapping);

// The extent of a tile along a dimension, in a view's elements.
[[nodiscard]] Count tile_extent(const Sweep& sweep, const View& view, std::size_t dim);

// How a tile lies in a view's memory.
struct Footprint {
  double bytes;  // in all
  Count run;     // bytes that are consecutive
  Count pitch;   // bytes from the start of one run to that of the next; 0 where there is only one
};
[[nodiscard]] Footprint footprint(const Sweep& sweep, const View& view, const Mapping& mapping);

}  // namespace clfft::fft
