#pragma once

#include "ops/transpose/transpose.hpp"

namespace clfft::ops {

// How a transpose is cut up. Memory is accessed in words, and tiles are counted in cells: an element of several words,
// or `pack` by `pack` elements whose rows are a word each.
struct TransposeTiling {
  Count word_bytes = 4;
  Count words = 1;  // in an element
  Count pack = 1;
  Count rows = 1, columns = 1, matrices = 1;  // of a tile
  Count threads = 1;
  Count skew = 1;         // the rows of B are cut at multiples of this many words in memory
  Count block = 1;        // the side of the squares that a CPU turns in its vectors
  bool by_bytes = false;  // lines move as runs of bytes, whatever the elements
  Count band = 1;         // tiles are taken down this many rows of tiles, and then across

  Count down = 1, across = 1;  // the tiles of a matrix
  Count groups_per_matrix = 1;
};

// How many small elements can move as one word, provided that the buffers' offsets are multiples of its size.
[[nodiscard]] Count packing_of(const TransposeProblem& problem, const Target& target);

[[nodiscard]] TransposeTiling tiling_of(const TransposeProblem& problem, const Target& target, Count pack);

}  // namespace clfft::ops
