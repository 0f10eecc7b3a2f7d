#pragma once

#include <vector>

#include "fft/schedule.hpp"

namespace clfft::fft {

// Where a forward chain of segments begins or ends.
struct Endpoint {
  Array array;
  std::vector<Window> windows;  // what it stores of each axis
  bool writable = false;        // may hold intermediate results

  [[nodiscard]] std::vector<Count> extents() const;
};

// Lays out the arrays of a plan's own, and notes in the schedule how large they are.
class OwnArrays {
 public:
  OwnArrays(const Problem& problem, Schedule& schedule);

  // With batch items outermost. It does not extend along axes with an extent of 0.
  [[nodiscard]] Array packed(Buffer buffer, Layout layout, const std::vector<Count>& extents);

  // The elements of the latest array in local memory.
  [[nodiscard]] Count local_size() const { return local_size_; }

 private:
  Precision precision_;
  Schedule& schedule_;
  std::vector<std::size_t> memory_order_;  // of all axes but the batch count, fastest first
  Count local_size_ = 0;
};

// The layout in which the plan keeps such elements.
[[nodiscard]] inline Layout own_layout(const Array& array) {
  return array.layout == Layout::real ? Layout::real : Layout::interleaved;
}

// Transforms nothing. There is one extent for each axis, and that of the batch count is not read.
[[nodiscard]] Pass copy_pass(const Array& from, const Array& to, const std::vector<Count>& extents);

}  // namespace clfft::fft
