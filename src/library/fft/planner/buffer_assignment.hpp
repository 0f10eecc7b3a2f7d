#pragma once

#include "fft/schedule.hpp"

namespace clfft::fft {

// The passes of a decomposition, each reading and writing an array that is safe for it. Their sweeps are not tiled.
[[nodiscard]] Schedule assign_buffers(const Problem& problem, const Decomposition& decomposition);

}  // namespace clfft::fft
