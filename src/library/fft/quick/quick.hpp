#pragma once

#include "fft/problem.hpp"
#include "runtime/operator.hpp"

// The effort CLFFT_QUICK. Two kernels for each device and precision serve all problems: their lengths, strides and
// radices are data. docs/design.md has the outline.
namespace clfft::fft::quick {

// A callback must be compiled in any case, and then gets the problem's own kernels. So do the stages that the
// general kernels lack.
[[nodiscard]] bool takes(const Problem& problem);

[[nodiscard]] std::unique_ptr<runtime::Baked> baked(const Problem& problem, const runtime::DeviceInfo& device);

}  // namespace clfft::fft::quick
