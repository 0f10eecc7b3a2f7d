#pragma once

#include <algorithm>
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

}  // namespace clfft::client
