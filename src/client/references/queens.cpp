#include "references/queens.hpp"

#include <array>
#include <atomic>

#include "system/parallel.hpp"

namespace clfft::client {
namespace {

// The open columns, and the squares of the next row that are attacked along each diagonal.
struct Board {
  std::uint32_t columns, rising = 0, falling = 0;

  [[nodiscard]] std::uint32_t safe() const { return columns & ~(rising | falling); }
  [[nodiscard]] Board with(std::uint32_t square) const {
    return {columns ^ square, (rising | square) << 1U, (falling | square) >> 1U};
  }
};

std::uint64_t completions(Board board) {
  if (board.columns == 0) return 1;
  std::uint64_t count = 0;
  for (std::uint32_t rest = board.safe(); rest != 0; rest &= rest - 1) count += completions(board.with(rest & -rest));
  return count;
}

}  // namespace

QueensCounts published_queens(std::size_t order) {
  constexpr std::array<QueensCounts, 27> counts{{{1, 1},
                                                 {0, 0},
                                                 {0, 0},
                                                 {2, 1},
                                                 {10, 2},
                                                 {4, 1},
                                                 {40, 6},
                                                 {92, 12},
                                                 {352, 46},
                                                 {724, 92},
                                                 {2680, 341},
                                                 {14200, 1787},
                                                 {73712, 9233},
                                                 {365596, 45752},
                                                 {2279184, 285053},
                                                 {14772512, 1846955},
                                                 {95815104, 11977939},
                                                 {666090624, 83263591},
                                                 {4968057848, 621012754},
                                                 {39029188884, 4878666808},
                                                 {314666222712, 39333324973},
                                                 {2691008701644, 336376244042},
                                                 {24233937684440, 3029242658210},
                                                 {227514171973736, 28439272956934},
                                                 {2207893435808352, 275986683743434},
                                                 {22317699616364044, 2789712466510289},
                                                 {234907967154122528, 29363495934315694}}};
  return counts.at(order - 1);
}

// Threads draw the columns of the first two queens.
std::uint64_t backtrack_queens(std::size_t order, unsigned threads) {
  const Board empty{(1U << order) - 1};
  if (order == 1) return completions(empty);
  std::atomic<std::uint64_t> total = 0;
  const auto work = [&](std::size_t pair) {
    const std::size_t first = pair / order;
    const Board board = empty.with(1U << first);
    const std::uint32_t second = board.safe() & (1U << (pair % order));
    if (second != 0) total += (2 * first + 1 == order ? 1 : 2) * completions(board.with(second));
  };
  for_each_in_parallel((order + 1) / 2 * order, work, threads);
  return total;
}

}  // namespace clfft::client
