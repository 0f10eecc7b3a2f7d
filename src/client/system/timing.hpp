#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

namespace clfft::client {

template <class Work>
[[nodiscard]] double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The wall time of one launch among `count` that run back to back; `finish` waits for them all.
template <class Start, class Finish>
[[nodiscard]] double seconds_per_launch(std::size_t count, const Start& launch, const Finish& finish) {
  const double seconds = seconds_of([&] {
    for (std::size_t i = 0; i < count; ++i) launch();
    finish();
  });
  return seconds / static_cast<double>(count);
}

// Of at least one value.
[[nodiscard]] inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace clfft::client
