#pragma once

#include "runtime/opencl/device.hpp"

// The library's own contexts, at most one for each device, in which it compiles for callers who have none. On a GPU
// one costs 0.4 s and 0.5 GB, so it is made only when a compile cannot be avoided.
namespace clfft::runtime {

// The device with its caller's context, or else with ours.
[[nodiscard]] Device with_context(Device device);

// That of one device, or of all. A compile in progress keeps its context until it ends.
void release_own_contexts(cl_device_id device = nullptr);

}  // namespace clfft::runtime
