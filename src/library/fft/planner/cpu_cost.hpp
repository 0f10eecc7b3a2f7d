#pragma once

#include "fft/planner/cpu_weights.hpp"
#include "fft/planner/mapping.hpp"
#include "fft/planner/workload.hpp"

namespace clfft::fft {

[[nodiscard]] CpuWeights cpu_weights_of(const runtime::DeviceInfo& device);

// The estimated time of a sweep over the workload, in clocks, with its share of its pass's launch. Only comparisons
// between estimates matter.
[[nodiscard]] double cpu_cost(const Pass& pass, const Sweep& sweep, const Mapping& mapping, Workload workload,
                              const CpuWeights& weights);

}  // namespace clfft::fft
