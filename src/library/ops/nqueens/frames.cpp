#include "ops/nqueens/frames.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

namespace clfft::ops::nqueens {
namespace {

constexpr int frame_queens = 4;

struct Square {
  int row, column;

  friend bool operator==(const Square&, const Square&) = default;
  [[nodiscard]] bool attacks(const Square& other) const {
    return row == other.row || column == other.column || std::abs(row - other.row) == std::abs(column - other.column);
  }
};

using Placement = std::vector<Square>;

// The columns of the queens in the top and bottom rows, and the rows of those in the left and right columns.
using Border = std::array<int, 4>;

// The size of the border's class if it is the least in it, and otherwise 0.
int weight_of(const Border& border, int last) {
  int stabilisers = 0;
  Border image = border;
  for (int i = 0; i < 8; ++i) {
    // A transposition and a flip, in turn, lead through all eight symmetries.
    const auto [top, bottom, left, right] = image;
    image = i % 2 == 0 ? Border{left, right, top, bottom} : Border{bottom, top, last - left, last - right};
    if (image < border) return 0;
    if (image == border) ++stabilisers;
  }
  return 8 / stabilisers;
}

bool is_safe(const Square& square, const Placement& queens) {
  return std::ranges::none_of(queens, [&](const Square& queen) { return queen.attacks(square); });
}

// None if they attack each other. A queen in a corner serves two sides.
Placement queens_of(const Border& border, int last) {
  Placement queens;
  for (const Square& square : {Square{0, border[0]}, {last, border[1]}, {border[2], 0}, {border[3], last}}) {
    if (std::ranges::count(queens, square) != 0) continue;
    if (!is_safe(square, queens)) return {};
    queens.push_back(square);
  }
  return queens;
}

bool is_open(int row, const Placement& queens) { return std::ranges::count(queens, row, &Square::row) == 0; }

std::uint32_t bit_of(int column) { return std::uint32_t{1} << (first_square_bit + column); }

void add_frame(Division& division, const Placement& queens, int weight) {
  std::uint32_t columns = 0;
  for (int column = 0; column < division.order; ++column)
    if (std::ranges::count(queens, column, &Square::column) == 0) columns |= bit_of(column);
  division.frames.insert(division.frames.end(), {static_cast<std::uint32_t>(weight), columns});

  for (int row = 0, previous = 0; row < division.order; ++row) {
    if (!is_open(row, queens)) continue;
    std::uint32_t& word = division.frames.emplace_back(row - previous);
    for (int column = 0; column < division.order; ++column)
      if (is_safe({row, column}, queens)) word |= bit_of(column);
    previous = row;
  }
  std::ranges::reverse(std::span(division.frames).last(division.open_rows));
}

// A border with a corner has three queens. It takes a fourth in every way, so that all searches are equally deep.
void add_frames(Division& division, const Placement& queens, int weight) {
  if (queens.size() == frame_queens) return add_frame(division, queens, weight);
  int row = 0;
  while (!is_open(row, queens)) ++row;
  for (int column = 0; column < division.order; ++column)
    if (is_safe({row, column}, queens)) add_frame(division, {queens[0], queens[1], queens[2], {row, column}}, weight);
}

}  // namespace

// The depth keeps a candidate's search to some 10^4 to 10^6 placements: long beside drawing it, short beside a run.
Division::Division(int board_order)
    : order(board_order),
      open_rows(order > frame_queens ? order - frame_queens : order),
      searched_rows(std::clamp(open_rows - 2, 1, (order + 20) / 3)) {
  if (open_rows == order) {
    add_frame(*this, {}, 1);
    return;
  }
  const int n = order;
  for (int code = 0; code < n * n * n * n; ++code) {
    const Border border{code / (n * n * n), code / (n * n) % n, code / n % n, code % n};
    const int weight = weight_of(border, n - 1);
    if (weight == 0) continue;
    if (const Placement queens = queens_of(border, n - 1); !queens.empty()) add_frames(*this, queens, weight);
  }
}

Count Division::candidates() const {
  Count count = frame_count();
  for (int columns = open_rows; columns > searched_rows; --columns) count *= columns;
  return count;
}

}  // namespace clfft::ops::nqueens
