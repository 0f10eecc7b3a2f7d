#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fft/kernel/stages.hpp"

namespace clfft::fft {

// A part of a view's array.
struct Box {
  std::vector<codegen::Index> corner;  // along each dimension of the sweep
  std::vector<Count> extents;
  std::optional<codegen::Index> last;  // the array's last element, where no hint may point beyond it
  codegen::Index shift;                // elements by which the whole box is moved
  codegen::Mask exists;                // requests that many groups make for one line would queue up
};

// For a box that spans whole axes: where a stage rearranges one, the box becomes what the array stores of it.
void fit_to_stages(Box& box, const View& view);

// Asks the cache for the data of a later tile while this one is computed, so that memory is never idle.
class Prefetch {
 public:
  // `work` counts the elements that the steps handle until the box is needed.
  Prefetch(codegen::Block& block, const BoundView& side, const Box& box, Count work);

  // All at once, shared among the group's work-items.
  void fetch_all(Count threads) const;

  // A little at a time, since a CPU core keeps only a few requests in flight: the share of the box that
  // `work` elements are of the whole.
  void fetch_share(Count work) const;

 private:
  void fetch(const codegen::Index& line) const;

  codegen::Block& block_;
  Port port_;
  Count work_;
  codegen::Index corner_;
  std::optional<codegen::Index> last_;
  codegen::Mask exists_;
  std::vector<Digit> rows_;  // how a line's number gives its offset, fastest first
  Count lines_ = 1;
  std::string cursor_;  // the kernel's variable that counts the lines fetched so far
};

}  // namespace clfft::fft
