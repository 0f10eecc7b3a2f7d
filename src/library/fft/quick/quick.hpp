#pragma once

#include "fft/problem.hpp"
#include "runtime/operator.hpp"

// The effort CLFFT_QUICK. Three kernels for each device and precision serve all problems: their lengths, strides and
// radices are data. docs/design.md has the outline.
namespace clfft::fft::quick {

// Null if the scratch would fit no buffer, or if there is a callback, which must be compiled in any case.
[[nodiscard]] std::unique_ptr<runtime::Baked> baked(const Problem& problem, const runtime::DeviceInfo& device);

}  // namespace clfft::fft::quick
