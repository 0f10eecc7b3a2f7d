#pragma once

#include <cstdint>
#include <vector>

#include "ops/names.hpp"

namespace clfft::ops::crc {

// Polynomials over GF(2), modulo one of degree 32. They are reflected: bit 31 stands for 1 and bit 0 for x^31, so that
// four bytes of a message, read as a little-endian word, are their own polynomial.
struct Modulus {
  std::uint32_t polynomial;  // without its x^32

  [[nodiscard]] std::uint32_t product(std::uint32_t a, std::uint32_t b) const;
  [[nodiscard]] std::uint32_t power_of_x(Count exponent) const;

  // Multiplying by x^(8 bytes) moves a word that many bytes on in its message. That is linear, so it is a sum of
  // look-ups, one for each digit of `bits` bits. Appends their tables, from the lowest digit up.
  void append_tables(std::vector<std::uint32_t>& tables, Count bytes, unsigned bits) const;
};

}  // namespace clfft::ops::crc
