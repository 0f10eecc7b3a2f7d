#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "ops/names.hpp"

// For the large arrays of a plan, which the host's cores prepare together.
namespace clfft::ops {

// One for each million elements, and at most one for each core.
[[nodiscard]] inline Count threads_for(Count elements) {
  return std::clamp<Count>(elements >> 20, 1, std::max(1U, std::thread::hardware_concurrency()));
}

// Calls work(i) for each i below `count`. If a thread cannot be started, the others do its share.
template <class Work>
void share_out(Count count, Count threads, const Work& work) {
  std::atomic<Count> next = 0;
  const auto take = [&] {
    for (Count i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others(threads - 1);
  for (std::future<void>& other : others) other = std::async(std::launch::async | std::launch::deferred, take);
  take();
  for (std::future<void>& other : others) other.get();
}

template <class T>
struct UnwrittenAllocator : std::allocator<T> {
  UnwrittenAllocator() = default;
  template <class Other>
  explicit UnwrittenAllocator(const UnwrittenAllocator<Other>& /*other*/) {}

  template <class Other>
  struct rebind {                             // NOLINT(readability-identifier-naming): the standard's name
    using other = UnwrittenAllocator<Other>;  // NOLINT(readability-identifier-naming)
  };

  void construct(T* /*element*/) {}
};

// A vector that does not zero new numbers, so that the threads which fill it share the cost of its pages.
template <class T>
using Unwritten = std::vector<T, UnwrittenAllocator<T>>;

}  // namespace clfft::ops
