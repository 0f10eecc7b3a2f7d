#pragma once

#include <span>
#include <utility>

#include "runtime/opencl/program_cache.hpp"
#include "support/device.hpp"

namespace clfft::test {

// An event that holds commands back until the test opens it, or ends.
class Gate {
 public:
  Gate() = default;
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  [[nodiscard]] std::span<const cl_event> wait_list() const { return {&event_(), 1}; }
  void open() {
    if (!std::exchange(is_open_, true)) clSetUserEventStatus(event_(), CL_COMPLETE);
  }

 private:
  cl::UserEvent event_{machine().context};
  bool is_open_ = false;
};

// rusticl's clFinish waits only for commands that have not been flushed.
inline void finish(const cl::CommandQueue& queue) {
  queue.enqueueMarkerWithWaitList();
  queue.finish();
}

// A kernel that appends a digit to the number in a buffer, so that the order of its runs shows.
[[nodiscard]] inline cl::Kernel append(const cl::Buffer& number, int digit) {
  cl::Kernel kernel(runtime::built_program(runtime::device_of(machine().queue),
                                           "kernel void append(global int* n, int digit) { *n = 10 * *n + digit; }"),
                    "append");
  kernel.setArg(0, number);
  kernel.setArg(1, digit);
  return kernel;
}

}  // namespace clfft::test
