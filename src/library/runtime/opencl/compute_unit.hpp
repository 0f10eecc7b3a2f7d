#pragma once

#include "runtime/device_info.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::runtime {

// OpenCL tells what one work-group may have, but not how many fit side by side. This asks the vendor's extension which
// architecture the GPU has, and gives that one's published limits.
[[nodiscard]] ComputeUnit compute_unit_of(const cl::Device& gpu);

}  // namespace clfft::runtime
