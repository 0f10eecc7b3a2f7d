#pragma once

#include <cstddef>
#include <span>

namespace clfft::client {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

// Arithmetic on sizes that come from the user. Each throws where the result would wrap.
[[nodiscard]] std::size_t checked_sum(std::size_t a, std::size_t b);
[[nodiscard]] std::size_t checked_product(std::size_t a, std::size_t b);
[[nodiscard]] std::size_t checked_product(std::span<const std::size_t> factors);

}  // namespace clfft::client
