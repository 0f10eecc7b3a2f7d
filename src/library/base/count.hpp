#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>

namespace clfft::base {

// Sizes, indices and strides. It is signed, so that differences need no care.
using Count = std::int64_t;

[[nodiscard]] constexpr Count ceil_div(Count a, Count b) { return (a + b - 1) / b; }
[[nodiscard]] constexpr Count round_up(Count a, Count multiple) { return ceil_div(a, multiple) * multiple; }

// Of two numbers that are not negative; nothing where it would overflow.
template <std::integral Integer>
[[nodiscard]] constexpr std::optional<Integer> exact_product(Integer a, Integer b) {
  constexpr int half_the_bits = std::numeric_limits<Integer>::digits / 2;
  const bool both_small = (a | b) >> half_the_bits == 0;  // as nearly always, which spares the division
  if (!both_small && b != 0 && a > std::numeric_limits<Integer>::max() / b) return std::nullopt;
  return a * b;
}

}  // namespace clfft::base
