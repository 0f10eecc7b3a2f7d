#pragma once

#include <cstdint>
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

// A statement, where the device has PTX. The kernel that holds it gets as many registers as leave room for so many of
// its groups on a compute unit. OpenCL C cannot say that, so the statement is a comment in the PTX, and
// with_launch_bounds() turns those into directives before the program is assembled.
[[nodiscard]] std::string resident_groups_hint(std::int64_t groups);
[[nodiscard]] bool hints_at_resident_groups(const std::string& source);
[[nodiscard]] std::string with_launch_bounds(std::string ptx);

}  // namespace clfft::runtime
