#pragma once

#include <vector>

#include "fft/schedule.hpp"

namespace clfft::fft {

// What a segment does to one axis of the problem.
struct AxisPlan {
  std::vector<Count> factors;  // none where the segment leaves the axis alone
  Count period = 1;            // their product
  bool bluestein = false;      // the period is a padded length
  bool real = false;           // the first factor keeps half of its frequencies
  Count work_extent = 1;       // between the segment's sweeps

  [[nodiscard]] bool is_split() const { return factors.size() > 1; }
  // How many factor i keeps.
  [[nodiscard]] Count frequencies(std::size_t i) const { return real && i == 0 ? factors[0] / 2 + 1 : factors[i]; }
};

// One for each of all_axes().
[[nodiscard]] std::vector<AxisPlan> axis_plans(const Problem& problem, const Segment& segment);

// The extent of an axis once it is transformed.
[[nodiscard]] Count spectrum_extent(const Problem& problem, std::size_t axis);

// Where a segment's data comes from and goes to, read in the forward direction.
struct SegmentArrays {
  Array source, work, target;
  std::vector<Window> time_windows;       // what the source holds of axes that are not transformed yet
  std::vector<Window> frequency_windows;  // what the target holds; empty for all
  bool raw_target = false;                // it takes the frequencies as the work array would: a convolution's middle
};

// The forward passes of a segment. Their sweeps are not tiled.
[[nodiscard]] std::vector<Pass> segment_passes(const Problem& problem, const Segment& segment,
                                               const SegmentArrays& arrays);

}  // namespace clfft::fft
