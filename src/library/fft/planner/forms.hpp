#pragma once

#include <vector>

#include "fft/problem.hpp"
#include "runtime/device_info.hpp"

// Other problems with the same result.
namespace clfft::fft {

// The same convolution by overlap-save, with each length of block that is worth pricing. None for other problems.
[[nodiscard]] std::vector<Problem> in_blocks(const Problem& problem);

// The problem itself or one of its other forms, whichever is estimated to be fastest.
[[nodiscard]] Problem cheapest_form(const Problem& problem, const runtime::DeviceInfo& device);

}  // namespace clfft::fft
