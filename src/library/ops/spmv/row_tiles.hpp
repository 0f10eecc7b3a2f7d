#pragma once

#include <vector>

#include "ops/pattern.hpp"

namespace clfft::ops {

// A pattern cut into shares of about equal work. spmv.cl has the same structures.
struct RowTiles {
  // Some whole rows, or else one piece of a row that is too long for any tile.
  struct Tile {
    std::uint64_t first_entry;
    std::uint32_t first_result;  // a row, or for a piece its place among all pieces
    std::uint16_t entries;
    std::uint16_t rows;  // 0 for a piece
  };

  struct LongRow {
    std::uint32_t row, first_piece, pieces;
  };

  // No tile has more than `capacity` entries or rows, which is below 2^16.
  RowTiles(const Pattern& pattern, Count capacity);

  std::vector<Tile> tiles;
  std::vector<std::uint16_t> ends;  // of each row, counted from the start of its tile
  std::vector<LongRow> long_rows;
  std::uint32_t pieces = 0;
};

}  // namespace clfft::ops
