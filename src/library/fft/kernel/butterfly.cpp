// Reduces a transform in registers to transforms of prime lengths, and those to sums and constant factors.
#include "fft/kernel/butterfly.hpp"

#include <numeric>

#include "fft/math/roots.hpp"

namespace clfft::fft {
namespace {

using codegen::Complex;
using codegen::Values;

// With s[j] = x[j] + x[p - j] and d[j] = x[j] - x[p - j] for j = 1..h, bins k and p - k are A -+ i B, where
// A = x[0] + sum of cos(jk) s[j] and B = sum of sin(jk) d[j]. The cosines add up to -1/2, so A is also
// x[0] - s[h] / 2 + sum of cos(jk) (s[j] - s[h]), which costs the same and vanishes exactly for equal values.
Values odd_prime(const Values& x) {
  const Count p = std::ssize(x), h = p / 2;
  Values sums(h + 1), differences(h + 1), y(p);
  for (Count j = 1; j <= h; ++j) {
    sums[j] = x[j] + x[p - j];
    differences[j] = x[j] - x[p - j];
  }
  y[0] = std::accumulate(sums.begin(), sums.end(), x[0]);
  const Complex base = x[0] - sums[h] * 0.5;
  for (Count j = 1; j < h; ++j) sums[j] = sums[j] - sums[h];
  for (Count k = 1; k <= h; ++k) {
    Complex even = base, odd;
    for (Count j = 1; j <= h; ++j) {
      const Exact w = root_of_unity(j * k, p);
      if (j < h) even = even + sums[j] * w.re;
      odd = odd + differences[j] * w.im;
    }
    y[k] = even + times_i(odd);
    y[p - k] = even - times_i(odd);
  }
  return y;
}

// `outer` transforms of length `inner`, then `inner` of length `outer`. Coprime lengths need no twiddles between them
// (Good and Thomas); otherwise it is Cooley and Tukey's decimation in time, whose twiddles fuse into the sums.
Values composite(const Values& x, Count outer) {
  const Count n = std::ssize(x), inner = n / outer;
  const bool coprime = std::gcd(outer, inner) == 1;
  std::vector<Values> parts;
  for (Count a = 0; a < outer; ++a) {
    Values part;
    for (Count b = 0; b < inner; ++b) part.push_back(x[(b * outer + a * (coprime ? inner : 1)) % n]);
    parts.push_back(butterfly(part));
  }
  Values y(n);
  for (Count b = 0; b < inner; ++b) {
    Values across;
    for (Count a = 0; a < outer; ++a) across.push_back(coprime ? parts[a][b] : parts[a][b] * root_of_unity(a * b, n));
    across = butterfly(across);
    for (Count k = b; k < n; k += inner) y[k] = across[coprime ? k % outer : k / inner];
  }
  return y;
}

}  // namespace

Values butterfly(const Values& x) {
  const Count n = std::ssize(x);
  if (n == 1) return x;
  if (n == 2) return {x[0] + x[1], x[0] - x[1]};
  const Count prime = prime_factors(n).front();
  if (prime == n) return odd_prime(x);
  // Split off all powers of the smallest prime, which leaves coprime lengths; or one, if there is no other prime.
  Count power = prime;
  while (n % (power * prime) == 0) power *= prime;
  return composite(x, power == n ? prime : power);
}

}  // namespace clfft::fft
