#pragma once

#include <cstdint>
#include <vector>

#include "ops/names.hpp"

// A frame is the queens on the border of a solution. The square's symmetries permute the frames, so one of each class
// is searched, and weighted by the size of its class.
namespace clfft::ops::nqueens {

// A row's squares are the bits from here up. The bits below hold a small number.
inline constexpr int first_square_bit = 5;

// What a search is cut into. It depends on the order alone, and saved states rely on it.
struct Division {
  explicit Division(int board_order);

  int order;
  int open_rows;      // without a queen of the frame
  int searched_rows;  // the last of those; a candidate names a column for each of the others

  // For each frame its weight, its open columns, and a word for each open row from the last to the first: the squares
  // that the frame does not attack, and how far the row lies below the open row before it.
  std::vector<std::uint32_t> frames;

  [[nodiscard]] Count frame_words() const { return 2 + open_rows; }
  [[nodiscard]] Count frame_count() const { return std::ssize(frames) / frame_words(); }
  [[nodiscard]] Count candidates() const;
};

}  // namespace clfft::ops::nqueens
