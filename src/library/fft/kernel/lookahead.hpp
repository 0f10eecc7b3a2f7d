#pragma once

#include <string>
#include <vector>

#include "fft/kernel/stages.hpp"
#include "fft/tile.hpp"

namespace clfft::fft {

// Asks the cache for the input of a later tile while this one is computed, so that memory is never idle.
class Lookahead {
 public:
  // A box of the reader's array: its corner and its size along each dimension, and the array's last element.
  Lookahead(codegen::Block& block, const Terminal& reader, const std::vector<codegen::Index>& corner,
            const std::vector<Count>& extents, codegen::Index last, Count line_bytes, Count work, bool writing);

  // All at once, shared among the group's work-items.
  void fetch_all(Count threads) const;

  // A little at a time: the whole box by the time that the shares add up to 1.
  void fetch_share(Count work) const;

 private:
  void fetch(codegen::Index line) const;

  codegen::Block& block_;
  Port port_;
  Count work_;
  bool writing_;
  codegen::Index corner_, last_;
  std::vector<Digit> rows_;  // how a line's number gives its offset, fastest first
  Count lines_ = 1;
  std::string cursor_;
};

}  // namespace clfft::fft
