#pragma once

#include <map>
#include <utility>
#include <vector>

#include "runtime/backend.hpp"

namespace clfft::runtime {

// The scratch buffers that a plan keeps for callers who bring none. Runs that could overlap never share one, and a
// plan that stays on one queue has one. Calls on a pool must not overlap.
class ScratchPool {
 public:
  // The first `counter_bytes` of a new buffer are zeros.
  ScratchPool(const Context& context, Count bytes, Count counter_bytes)
      : context_(context), bytes_(bytes), counter_bytes_(counter_bytes) {}

  // Calls `enqueue(buffer)`, which adds the commands that use the buffer to the queue. The buffer comes back even if
  // that throws: a graph captured earlier may still name it.
  template <class Enqueue>
  void lend(Queue& queue, const Enqueue& enqueue) {
    if (const Buffer* kept = kept_for(queue)) return enqueue(*kept);
    Buffer buffer = take(queue);
    queue.will_mark();
    const auto give_back = [&] { entries_.push_back({std::move(buffer), queue.mark()}); };
    try {
      enqueue(std::as_const(buffer));
    } catch (...) {
      give_back();
      throw;
    }
    give_back();
  }

 private:
  struct Entry {
    Buffer buffer;
    Handle last_use;
  };

  [[nodiscard]] const Buffer* kept_for(const Queue& queue);
  [[nodiscard]] Buffer fresh(const Queue& queue) const;
  [[nodiscard]] Buffer take(Queue& queue);

  const Context& context_;
  Count bytes_, counter_bytes_;
  std::map<std::uint64_t, Buffer> kept_;  // by the order of their queues
  std::vector<Entry> entries_;
};

}  // namespace clfft::runtime
