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

// The lengths of the dimensions of an array whose transform needs no twiddles between them (Good and Thomas): each of
// the first radices that is coprime to all later ones, and then the product of the others. 7, 12, 12 give 7, 144.
[[nodiscard]] std::vector<Count> coprime_lengths(std::span<const Count> radices);

// About how many additions, multiplications and fused multiply-adds a transform spends on each point.
[[nodiscard]] double operations_per_point(Count length);

}  // namespace clfft::fft
