#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fft/math/integers.hpp"

namespace clfft::fft {

// Null for none. Planning copies arrays often, so they share these.
using Reals = std::shared_ptr<const std::vector<double>>;

enum class Ends : std::uint8_t { zero, reflected, odd, constant, wrapped };

// How a side that stores a signal is seen as frames: element n of frame f is sample `start + f * hop + n`.
struct Frames {
  Count length = 1;  // those beyond the transform's length are added to the elements so many before: taps
  Count hop = 1, start = 0, count = 1;
  Count margin = 0;  // so many samples before and after the signal follow `ends`, and the others are zeros
  Ends ends = Ends::zero;
  Count first = 0;  // the transform's element at which a frame begins
  bool removes_mean = false;
  Reals window;
  Reals corrections;  // see inverted()

  // How many earlier frames reach into the first hop of a frame.
  [[nodiscard]] Count overlaps() const { return ceil_div(length, hop) - 1; }
};

// The frames whose overlap-add undoes these. Their window is divided by the sum of the squared windows that meet at a
// sample far from the ends. The first and the last overlaps() hops of the result lack some of those, and
// `corrections` has a row of factors for each of them, and then a row of ones. Throws if there is no inverse.
[[nodiscard]] Frames inverted(Frames frames);

}  // namespace clfft::fft
