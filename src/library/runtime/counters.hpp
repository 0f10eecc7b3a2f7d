#pragma once

#include <string>

#include "runtime/device_info.hpp"

namespace clfft::runtime {

// Source that defines how the work-groups of one launch tell each other of their progress. A counter takes a known
// number of counts and is then zero again, ready for the next launch.
//
//   uint clfft_draw(counter, counts)     counts, and returns what the counter was
//   void clfft_release(counter, counts)  counts, after which whoever acquires sees all that came before a barrier
//   void clfft_acquire(counter, least, counts)  waits until the counter has reached `least`, and then counts
//
// OpenCL C promises no such order between groups, so this needs DeviceInfo::groups_can_wait.
[[nodiscard]] std::string counter_definitions(const DeviceInfo& device);

}  // namespace clfft::runtime
