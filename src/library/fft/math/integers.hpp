#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/count.hpp"

namespace clfft::fft {

using base::ceil_div, base::Count, base::exact_product, base::round_up;

[[nodiscard]] Count product(std::span<const Count> factors);
[[nodiscard]] Count multiply_modulo(Count a, Count b, Count modulus);

// In rising order, with repeats.
[[nodiscard]] std::vector<Count> prime_factors(Count n);
[[nodiscard]] Count largest_prime_factor(Count n);
[[nodiscard]] std::vector<Count> divisors(Count n);

// The numbers with no prime factor above 7, from `minimum` to the next power of two, in rising order.
[[nodiscard]] std::vector<Count> smooth_numbers_from(Count minimum);

// g^0, g^1, ..., g^(prime - 2) for a generator g of the nonzero residues.
[[nodiscard]] std::vector<Count> generator_powers(Count prime);

// About how many additions, multiplications and fused multiply-adds a transform spends on each point.
[[nodiscard]] double operations_per_point(Count length);

}  // namespace clfft::fft
