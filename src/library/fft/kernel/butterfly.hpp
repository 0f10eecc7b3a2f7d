#pragma once

#include "codegen/number.hpp"

namespace clfft::fft {

// Straight-line code for the forward transform of any number of values. Equal values give exact zeros.
[[nodiscard]] codegen::Values butterfly(const codegen::Values& x);

}  // namespace clfft::fft
