#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/opencl.hpp"

namespace clfft::runtime {

struct BufferAt {
  cl::Buffer memory;
  std::int64_t offset = 0;  // in bytes
};

// The commands of one operation, each after the one before on any kind of queue, the first after a wait list.
class Chain {
 public:
  enum class Events : std::uint8_t { none, last, timed };  // which of them the owner will ask for

  Chain(cl::CommandQueue queue, std::span<const cl_event> wait_list, Events events);

  // The next command also waits for `event`, which may belong to another queue.
  void wait_for(const cl::Event& event);

  // The kernel's arguments are set. Its time counts towards `pass`, or towards none where that is negative.
  void launch(const cl::Kernel& kernel, std::int64_t groups, std::int64_t group_size, int pass);

  // Completes when every command so far has. Costs a marker under Events::none.
  [[nodiscard]] cl::Event last();

  // Waits for the chain and sums the device time by pass. Needs Events::timed and a profiling queue.
  [[nodiscard]] std::vector<double> seconds_by_pass();

 private:
};

}  // namespace clfft::runtime
