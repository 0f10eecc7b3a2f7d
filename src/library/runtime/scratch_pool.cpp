#include "runtime/scratch_pool.hpp"

#include <algorithm>

#include "runtime/error.hpp"

namespace clfft::runtime {

cl::Buffer ScratchPool::take(Chain& chain) {
  auto entry = std::ranges::find_if(entries_, finished, &Entry::last_use);
  if (entry == entries_.end()) {
    // Waiting for another queue would tie together what the caller set apart.
    entry = std::ranges::find_if(entries_, [&](const Entry& busy) { return chain.shares_queue_with(busy.last_use); });
    if (entry == entries_.end()) return allocate();
    chain.wait_for(entry->last_use);
  }
  cl::Buffer buffer = std::move(entry->buffer);
  entries_.erase(entry);
  return buffer;
}

cl::Buffer ScratchPool::allocate() const {
  try {
    return {context_, CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes_)};
  } catch (const cl::Error& error) {
    throw Error(static_cast<clfftStatus>(error.err()), "the device cannot allocate {} bytes of scratch", bytes_);
  }
}

}  // namespace clfft::runtime
