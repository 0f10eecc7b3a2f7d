#pragma once

#include "fft/planner/mapping.hpp"
#include "fft/schedule.hpp"

namespace clfft::fft {

// Spaces out the rows of a sweep's tile, within `capacity` places, so that its steps meet fewer conflicts: between
// the banks of local memory on a GPU, and between the ways of the cache on a CPU.
void pad_tile(Sweep& sweep, const Mapping& mapping, Count capacity);

}  // namespace clfft::fft
