#pragma once

#include "fft/kernel/iteration.hpp"

namespace clfft::fft {

// Applies a step's operations to the values of one iteration.
[[nodiscard]] codegen::Values operate(const TileContext& context, const Step& step, const Iteration& iteration,
                                      codegen::Values values);

}  // namespace clfft::fft
