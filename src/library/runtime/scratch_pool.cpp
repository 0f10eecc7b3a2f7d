#include "runtime/scratch_pool.hpp"

#include <algorithm>

namespace clfft::runtime {

// To hand a buffer on, we must mark its last use, which takes as long as a small transform. So the first few queues
// keep theirs, if those are small.
const Buffer* ScratchPool::kept_for(const Queue& queue) {
  constexpr Count most_queues = 4, most_bytes = 64 << 20;
  const std::optional<std::uint64_t> order = queue.order();
  if (!order) return nullptr;
  if (const auto known = kept_.find(*order); known != kept_.end()) return &known->second;
  if (std::ssize(kept_) >= std::min(most_queues, most_bytes / bytes_)) return nullptr;
  return &kept_.emplace(*order, fresh(queue)).first->second;
}

// Counters are cleared apart from the caller's commands, which might fail or be only captured.
Buffer ScratchPool::fresh(const Queue& queue) const {
  Buffer buffer = context_.allocate(bytes_);
  if (counter_bytes_ == 0) return buffer;
  const std::unique_ptr<Queue> side = queue.side_queue(false);
  side->fill({buffer.memory, 0, counter_bytes_}, 0);
  side->finish();
  return buffer;
}

// Waiting for another queue would tie together what the caller set apart.
Buffer ScratchPool::take(Queue& queue) {
  auto best = entries_.end();
  Queue::Progress least = Queue::Progress::elsewhere;
  for (auto entry = entries_.begin(); entry != entries_.end() && least >= Queue::Progress::ahead; ++entry)
    if (const Queue::Progress progress = queue.progress(entry->last_use); progress < least) {
      best = entry;
      least = progress;
    }
  if (best == entries_.end()) return fresh(queue);
  if (least == Queue::Progress::ahead) queue.wait_for(best->last_use);
  Buffer buffer = std::move(best->buffer);
  entries_.erase(best);
  return buffer;
}

}  // namespace clfft::runtime
