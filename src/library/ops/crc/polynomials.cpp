#include "ops/crc/polynomials.hpp"

namespace clfft::ops::crc {
namespace {

constexpr std::uint32_t one = 1U << 31U;

}  // namespace

std::uint32_t Modulus::product(std::uint32_t a, std::uint32_t b) const {
  std::uint32_t sum = 0;
  for (; a != 0; a <<= 1U) {
    if ((a & one) != 0) sum ^= b;
    b = (b >> 1U) ^ (b & 1U) * polynomial;
  }
  return sum;
}

std::uint32_t Modulus::power_of_x(Count exponent) const {
  std::uint32_t power = one;
  for (std::uint32_t square = one >> 1U; exponent > 0; exponent /= 2, square = product(square, square))
    if (exponent % 2 != 0) power = product(power, square);
  return power;
}

void Modulus::append_tables(std::vector<std::uint32_t>& tables, Count bytes, unsigned bits) const {
  const std::uint32_t factor = power_of_x(8 * bytes);
  for (unsigned shift = 0; shift < 32; shift += bits)
    for (std::uint32_t digit = 0; digit < 1U << bits; ++digit) tables.push_back(product(digit << shift, factor));
}

}  // namespace clfft::ops::crc
