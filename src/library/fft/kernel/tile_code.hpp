#pragma once

#include "fft/kernel/iteration.hpp"

namespace clfft::fft {

// Writes all the steps of one tile.
void write_tile(const TileContext& context);

}  // namespace clfft::fft
