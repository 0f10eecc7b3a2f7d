#pragma once

#include <utility>
#include <vector>

#include "runtime/backend.hpp"

namespace clfft::runtime {

// The scratch buffers that a plan keeps for callers who bring none. Runs that could overlap never share one, and a
// plan that stays on one queue has one. Calls on a pool must not overlap.
class ScratchPool {
 public:
  ScratchPool(const Context& context, Count bytes) : context_(context), bytes_(bytes) {}

  // Calls `enqueue(buffer)`, which adds the commands that use the buffer to the queue. If that throws, nobody knows
  // when they end, so the buffer is left to them.
  template <class Enqueue>
  void lend(Queue& queue, const Enqueue& enqueue) {
    Buffer buffer = take(queue);
    queue.will_mark();
    enqueue(std::as_const(buffer));
    entries_.push_back({std::move(buffer), queue.mark()});
  }

 private:
  struct Entry {
    Buffer buffer;
    Handle last_use;
  };

  [[nodiscard]] Buffer take(Queue& queue);

  const Context& context_;
  Count bytes_;
  std::vector<Entry> entries_;
};

}  // namespace clfft::runtime
