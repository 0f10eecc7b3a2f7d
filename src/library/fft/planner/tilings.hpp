#pragma once

#include "fft/planner/gpu_cost.hpp"

namespace clfft::fft {

struct RatedTiling {
  Tiling tiling;
  double cost;         // on the device, over the workload
  GpuProfile profile;  // for a GPU
};

// The tilings of a pass's sweep that fit the device, cheapest first.
[[nodiscard]] std::vector<RatedTiling> rated_tilings(const Pass& pass, Sweep sweep, const Mapping& mapping,
                                                     Workload workload);

// Gives a sweep the steps of one of them, which is all that a cost model sees.
void apply_tiling(Sweep& sweep, const Tiling& tiling, const Mapping& mapping);

// Then adds padding, twiddle tables and hints.
void complete(const Pass& pass, Sweep& sweep, const Mapping& mapping);

}  // namespace clfft::fft
