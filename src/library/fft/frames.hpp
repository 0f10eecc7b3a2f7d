#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "fft/math/integers.hpp"

namespace clfft::fft {

// Real constants that a kernel reads. They are computed last of all, straight into their place.
struct RealTable {
  using Sink = std::function<void(Count index, double entry)>;
  Count size;
  std::function<void(const Sink&)> compute;
};

// Either is null for none. Planning copies arrays often, so they share these.
using Reals = std::shared_ptr<const RealTable>;
using Taper = std::shared_ptr<const std::vector<double>>;  // a window, as the user gave it

[[nodiscard]] Reals listed(const Taper& values);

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

// The frames whose overlap-add undoes these. Their window is the taper over the sum of its squares that meet at a
// sample far from the ends. The first and the last overlaps() hops of the result lack some of those, and
// `corrections` has a row of factors for each of them, and then a row of ones. Throws if there is no inverse.
[[nodiscard]] Frames inverted(Frames frames, const Taper& taper);

}  // namespace clfft::fft
