#pragma once

#include "fft/planner/cpu_weights.hpp"

namespace clfft::fft {

// scripts/fit-costs writes these values. What outgrows the second cache costs far less on AMD's processors than on a
// Xeon, so they do best with fewer passes and larger tiles.
inline constexpr CpuWeights amd_cpu_weights{
    .cache_byte = 0.0607,
    .memory_byte = 0.00924,
    .kept = 0.0476,
    .block_byte = 0.0611,
    .long_tile_byte = 0.0113,
    .crowded_byte = 0.0116,
    .same_set_byte = 0.0425,
    .read_run = 1.66,
    .written_run = 1.11,
    .distant_run = 1.69,
    .block_run = 1.73,
    .transposed_read = 0.481,
    .transposed_write = 0.336,
    .gathered_read = 0.7,
    .scattered_write = 0.741,
    .aliased_read = 0.105,
    .aliased_write = 0.737,
    .partial_lane = 0.674,
    .staged = 2.98,
    .permuted = 3.68,
    .spilled = 6.42,
    .tile_access = 0.191,
    .large_tile_access = 0.377,
    .larger_tile_access = 0.152,
    .largest_tile_access = 0.171,
    .arithmetic = 0.147,
    .tile = 7.15,
    .group = 2.41,
    .launch = 23300,
};

}  // namespace clfft::fft
