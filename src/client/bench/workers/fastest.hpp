#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "bench/workers/backend.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {

// Of the routines that `make` gives for these sizes, the one that runs fastest. Only one exists at a time.
template <class Make>
[[nodiscard]] std::unique_ptr<Routine> fastest_of(const std::vector<std::size_t>& sizes, Backend& backend,
                                                  const Make& make) {
  const auto best_seconds = [&](std::size_t size) {
    const std::unique_ptr<Routine> routine = make(size);
    double best = std::numeric_limits<double>::infinity();
    for (int trial = 0; trial < 4; ++trial)
      best = std::min(best, seconds_per_launch(1, [&] { routine->launch(); }, [&] { backend.finish(); }));
    return best;
  };
  std::vector<double> seconds(sizes.size());
  std::ranges::transform(sizes, seconds.begin(), best_seconds);
  return make(sizes[static_cast<std::size_t>(std::ranges::min_element(seconds) - seconds.begin())]);
}

}  // namespace clfft::client::bench
