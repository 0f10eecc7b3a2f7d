#pragma once

#include <string>

#include "runtime/device_info.hpp"

// What a kernel can tell the caches beyond OpenCL C. No result depends on it.
namespace clfft::runtime {

// rusticl's Clang has __builtin_prefetch, but its translator to SPIR-V ends the process on meeting one.
[[nodiscard]] inline bool can_prefetch(const DeviceInfo& device) {
  return device.has_ptx || (device.is_cpu && device.allows_extras && device.driver != Driver::rusticl);
}

// Where the device can prefetch, source that defines CLFFT_PREFETCH(address). Where it has PTX, also functions
// clfft_read_<type>(address) for one or two reals, after which the rest of the cache line is on its way.
[[nodiscard]] std::string hint_definitions(const DeviceInfo& device, bool doubles);

}  // namespace clfft::runtime
