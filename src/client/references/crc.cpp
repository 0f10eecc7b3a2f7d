#include "references/crc.hpp"

#include <array>

namespace clfft::client {

std::uint32_t crc_on_host(std::uint32_t polynomial, std::span<const std::byte> bytes, std::uint32_t before) {
  // The table is linear, so only the entries of single bits need a division.
  std::array<std::uint32_t, 256> table{};
  std::uint32_t entry = 1;
  for (std::size_t bit = 128; bit > 0; bit /= 2) {
    entry = (entry >> 1U) ^ (entry & 1U) * polynomial;
    for (std::size_t higher = 0; higher < table.size(); higher += 2 * bit) table[higher + bit] = table[higher] ^ entry;
  }
  std::uint32_t remainder = ~before;
  for (const std::byte byte : bytes)
    remainder = (remainder >> 8U) ^ table[(remainder ^ std::to_integer<std::uint32_t>(byte)) & 0xffU];
  return ~remainder;
}

}  // namespace clfft::client
