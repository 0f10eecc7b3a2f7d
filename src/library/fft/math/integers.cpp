#include "fft/math/integers.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace clfft::fft {
namespace {

// In rising order, each as often as it divides.
template <class Visit>
void for_each_prime_factor(Count n, const Visit& visit) {
  for (; n > 1 && n % 2 == 0; n /= 2) visit(2);
  for (Count p = 3; p * p <= n; p += 2)
    for (; n % p == 0; n /= p) visit(p);
  if (n > 1) visit(n);
}

}  // namespace

Count product(std::span<const Count> factors) {
  return std::accumulate(factors.begin(), factors.end(), Count{1}, std::multiplies());
}

Count multiply_modulo(Count a, Count b, Count modulus) {
  if (const std::optional<Count> exact = exact_product(a, b)) return *exact % modulus;
  const Count half = multiply_modulo(a, b / 2, modulus);
  return (2 * half + (b % 2) * (a % modulus)) % modulus;
}

std::vector<Count> prime_factors(Count n) {
  std::vector<Count> primes;
  for_each_prime_factor(n, [&](Count p) { primes.push_back(p); });
  return primes;
}

Count largest_prime_factor(Count n) {
  Count largest = 1;
  for_each_prime_factor(n, [&](Count p) { largest = p; });
  return largest;
}

std::vector<Count> divisors(Count n) {
  std::vector<Count> found{1};
  std::size_t fresh = 0;  // where the multiples of the latest prime power begin
  Count previous = 1;
  for (const Count p : prime_factors(n)) {
    const std::size_t begin = p == previous ? fresh : 0;
    fresh = found.size();
    for (std::size_t i = begin; i < fresh; ++i) found.push_back(found[i] * p);
    previous = p;
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Count> smooth_numbers_from(Count minimum) {
  const auto limit = static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(minimum)));
  std::vector<Count> numbers{1};
  for (const Count p : {2, 3, 5, 7})
    for (std::size_t i = 0; i < numbers.size(); ++i)
      if (numbers[i] <= limit / p) numbers.push_back(numbers[i] * p);
  std::erase_if(numbers, [&](Count n) { return n < minimum; });
  std::ranges::sort(numbers);
  return numbers;
}

std::vector<Count> generator_powers(Count prime) {
  for (Count g = 2;; ++g) {
    std::vector<Count> powers{1};
    for (Count x = g % prime; x > 1; x = x * g % prime) powers.push_back(x);
    if (std::ssize(powers) == prime - 1) return powers;
  }
}

std::vector<Count> coprime_lengths(std::span<const Count> radices) {
  std::vector<Count> lengths;
  for (; radices.size() > 1 && std::gcd(radices.front(), product(radices.subspan(1))) == 1;
       radices = radices.subspan(1))
    lengths.push_back(radices.front());
  lengths.push_back(product(radices));
  return lengths;
}

double operations_per_point(Count length) {
  double operations = 0;
  for_each_prime_factor(length, [&](Count p) {
    operations += p == 2 ? 2.3 : static_cast<double>((p - 1) * (p + 3)) / static_cast<double>(p);
  });
  return operations;
}

}  // namespace clfft::fft
