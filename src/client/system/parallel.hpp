#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace clfft::client {

[[nodiscard]] inline unsigned host_threads() { return std::max(1U, std::thread::hardware_concurrency()); }

// Calls work(begin, end) on ranges that cover 0 to `count`: one for each core, if there is enough to share.
// Each of the `count` items is `item_size` elements' worth of work.
template <class Work>
void in_parallel(std::size_t count, const Work& work, std::size_t item_size = 1) {
  const std::size_t least_share = (std::size_t{1} << 18U) / item_size;
  const std::size_t share = std::max(least_share, count / host_threads() + 1);
  std::vector<std::future<void>> others;
  for (std::size_t begin = share; begin < count; begin += share) {
    others.push_back(std::async(std::launch::async, work, begin, std::min(count, begin + share)));
  }
  work(std::size_t{0}, std::min(count, share));
  for (std::future<void>& other : others) other.get();
}

// Calls work(i) for each i below `count`. Threads take one at a time, which suits items of very different sizes.
template <class Work>
void for_each_in_parallel(std::size_t count, const Work& work, unsigned threads = host_threads()) {
  std::atomic<std::size_t> next = 0;
  const auto take = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(threads, count))
    others.push_back(std::async(std::launch::async, take));
  take();
  for (std::future<void>& other : others) other.get();
}

}  // namespace clfft::client
