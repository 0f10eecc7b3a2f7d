#include "runtime/scratch_pool.hpp"

namespace clfft::runtime {

// Waiting for another queue would tie together what the caller set apart.
Buffer ScratchPool::take(Queue& queue) {
  auto best = entries_.end();
  Queue::Progress least = Queue::Progress::elsewhere;
  for (auto entry = entries_.begin(); entry != entries_.end() && least >= Queue::Progress::ahead; ++entry)
    if (const Queue::Progress progress = queue.progress(entry->last_use); progress < least) {
      best = entry;
      least = progress;
    }
  if (best == entries_.end()) return context_.allocate(bytes_);
  if (least == Queue::Progress::ahead) queue.wait_for(best->last_use);
  Buffer buffer = std::move(best->buffer);
  entries_.erase(best);
  return buffer;
}

}  // namespace clfft::runtime
