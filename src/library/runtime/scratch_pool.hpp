#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/launch.hpp"

namespace clfft::runtime {

// The scratch buffers that a plan keeps for callers who bring none. Runs that could overlap never share one, and a
// plan that stays on one queue has one. Calls on a pool must not overlap.
class ScratchPool {
 public:
  ScratchPool(cl::Context context, std::int64_t bytes) : context_(std::move(context)), bytes_(bytes) {}

  // Calls `enqueue(buffer)`, which adds the commands that use the buffer to the chain. If that throws, nobody knows
  // when they end, so the buffer is left to them.
  template <class Enqueue>
  void lend(Chain& chain, const Enqueue& enqueue) {
    cl::Buffer buffer = take(chain);
    enqueue(std::as_const(buffer));
    entries_.push_back({std::move(buffer), chain.last()});
  }

 private:
  struct Entry {
    cl::Buffer buffer;
    cl::Event last_use;
  };

  [[nodiscard]] cl::Buffer take(Chain& chain);
  [[nodiscard]] cl::Buffer allocate() const;

  cl::Context context_;
  std::int64_t bytes_;
  std::vector<Entry> entries_;
};

}  // namespace clfft::runtime
