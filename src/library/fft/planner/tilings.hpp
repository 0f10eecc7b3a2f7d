#pragma once

#include "fft/planner/mapping.hpp"
#include "fft/schedule.hpp"

namespace clfft::fft {

struct RatedTiling {
  Tiling tiling;
  double cost;  // of one batch item
};

// The tilings of a pass's sweep that fit the device, cheapest first.
[[nodiscard]] std::vector<RatedTiling> rated_tilings(const Pass& pass, Sweep sweep, const Mapping& mapping);

// Completes a pass's sweep from one of them: steps, padding, twiddle tables, hints and unrolling.
void apply_tiling(const Pass& pass, Sweep& sweep, const Tiling& tiling, const Mapping& mapping);

}  // namespace clfft::fft
