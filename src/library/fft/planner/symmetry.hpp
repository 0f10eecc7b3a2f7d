#pragma once

#include <vector>

#include "fft/schedule.hpp"

// The Fourier matrix is symmetric, so a forward computation run backwards, each operation transposed, is again a
// forward transform. Real backward transforms, convolutions, Bluestein and Rader are all made from forward ones in this
// way.
namespace clfft::fft {

[[nodiscard]] std::vector<Step> transposed(std::vector<Step> steps);
[[nodiscard]] std::vector<Pass> transposed(std::vector<Pass> passes);

// `there`, a product, and `back` transposed. The two halves meet in registers.
[[nodiscard]] std::vector<Step> mirrored(std::vector<Step> there, Operation product);
[[nodiscard]] std::vector<Pass> mirrored(std::vector<Pass> there, const Operation& product, std::vector<Pass> back);

}  // namespace clfft::fft
