#include "system/sizes.hpp"

#include <limits>
#include <stdexcept>

namespace clfft::client {
namespace {

constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();
constexpr const char* too_large = "the data is too large to address (CLFFT_INVALID_BUFFER_SIZE)";

}  // namespace

std::size_t checked_sum(std::size_t a, std::size_t b) {
  if (a > largest - b) throw std::overflow_error(too_large);
  return a + b;
}

std::size_t checked_product(std::size_t a, std::size_t b) {
  if (b != 0 && a > largest / b) throw std::overflow_error(too_large);
  return a * b;
}

std::size_t checked_product(std::span<const std::size_t> factors) {
  std::size_t product = 1;
  for (const std::size_t factor : factors) product = checked_product(product, factor);
  return product;
}

}  // namespace clfft::client
