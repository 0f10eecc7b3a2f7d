#pragma once

#include <bit>
#include <cstdint>

#include "ops/names.hpp"

// Arithmetic for choosing the sizes of tiles.
namespace clfft::ops {

[[nodiscard]] inline Count floor_power_of_two(Count n) {
  return static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(n)));
}

[[nodiscard]] inline Count ceil_power_of_two(Count n) {
  return static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

// The least size that cuts `whole` into as few parts as `most` does.
[[nodiscard]] inline Count even_part(Count whole, Count most) { return ceil_div(whole, ceil_div(whole, most)); }

}  // namespace clfft::ops
