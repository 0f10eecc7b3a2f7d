#include "fft/frames.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace clfft::fft {
namespace {

// A sum of squared windows counts as zero below this share of the largest square.
constexpr double negligible = 1e-10;

}  // namespace

Frames inverted(Frames frames) {
  const Count hop = frames.hop, overlaps = frames.overlaps();
  std::vector<double> window = frames.window ? *frames.window : std::vector<double>(frames.length, 1);
  const auto square = [&](Count n) { return n < frames.length ? window[n] * window[n] : 0; };
  double least = 0;
  for (Count n = 0; n < frames.length; ++n) least = std::max(least, negligible * square(n));

  std::vector<double> corrections((2 * overlaps + 1) * hop, 1), before(overlaps + 2), from(overlaps + 2);
  for (Count j = 0; j < hop; ++j) {
    // Sample j of hop q has element j + r hop of frame q - r, where that frame exists. The squares are summed from
    // both ends, so that a small sum is not the difference of large ones.
    for (Count r = 0; r <= overlaps; ++r) {
      before[r + 1] = before[r] + square(j + r * hop);
      from[overlaps - r] = from[overlaps - r + 1] + square(j + (overlaps - r) * hop);
    }
    const double whole = before.back();
    if (whole <= least)
      throw base::Error(CLFFT_INVALID_PLAN,
                        "the window cannot be inverted with a hop of {}: it is zero at element {}, and at all that "
                        "overlap with it",
                        hop, j);
    for (Count row = 0; row < 2 * overlaps; ++row) {
      const Count q = row < overlaps ? row : frames.count + row - overlaps;
      const Count first = std::max<Count>(q - frames.count + 1, 0), end = std::min(q, overlaps) + 1;
      const double present = end > overlaps ? from[first] : before[end] - before[first];
      corrections[row * hop + j] = present > least ? whole / present : whole;
    }
    for (Count n = j; n < frames.length; n += hop) window[n] /= whole;
  }
  frames.window = std::make_shared<std::vector<double>>(std::move(window));
  if (overlaps > 0) frames.corrections = std::make_shared<std::vector<double>>(std::move(corrections));
  return frames;
}

}  // namespace clfft::fft
