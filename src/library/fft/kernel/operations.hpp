#pragma once

#include "fft/kernel/repetition.hpp"

namespace clfft::fft {

// Applies a step's operations to the values of one iteration.
[[nodiscard]] codegen::Values operate(const TileContext& context, const Step& step, const Repetition& repetition,
                                      codegen::Values values);

}  // namespace clfft::fft
