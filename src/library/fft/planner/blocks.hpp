#pragma once

#include <vector>

#include "fft/problem.hpp"

namespace clfft::fft {

// The same convolution by overlap-save, with each length of block that is worth pricing. None for other problems.
[[nodiscard]] std::vector<Problem> in_blocks(const Problem& problem);

}  // namespace clfft::fft
