#pragma once

#include <cstddef>
#include <cstdint>

// What a count of N-Queens is checked and timed against.
namespace clfft::client {

struct QueensCounts {
  std::uint64_t total = 0;
  std::uint64_t unique = 0;

  friend bool operator==(const QueensCounts&, const QueensCounts&) = default;
};

// OEIS A000170 and A002562, for orders from 1 to 27.
[[nodiscard]] QueensCounts published_queens(std::size_t order);

// The total, by backtracking on three bit masks over one of each pair of mirror images.
[[nodiscard]] std::uint64_t backtrack_queens(std::size_t order, unsigned threads);

}  // namespace clfft::client
