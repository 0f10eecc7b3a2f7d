#pragma once

#include <string>

#include "runtime/device_info.hpp"

// What a kernel can tell the device beyond OpenCL C, to run sooner.
namespace clfft::runtime {

// rusticl's Clang has __builtin_prefetch, but its translator to SPIR-V ends the process on meeting one.
[[nodiscard]] inline bool can_prefetch(const DeviceInfo& device) {
  return device.has_ptx || (device.is_cpu && device.allows_extras && device.driver != Driver::rusticl);
}

// Where the device can prefetch, source that defines CLFFT_PREFETCH(address). Where it has PTX, also functions
// clfft_read<hints>_<type>(address) and clfft_write_once_<type>(address, value), for one or two reals. The hints are
// `_lines`, which sends for the rest of the cache line too, and `_once`, which lets the cache drop this line first.
[[nodiscard]] std::string hint_definitions(const DeviceInfo& device, bool doubles);

// The first statement of a kernel that starts early, where DeviceInfo::launches_overlap. The device then hides the
// microsecond or two between the end of one launch and the start of the next.
inline constexpr const char* wait_for_earlier_launches = "  asm volatile(\"griddepcontrol.wait;\" ::: \"memory\");\n";

}  // namespace clfft::runtime
