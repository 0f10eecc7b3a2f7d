#pragma once

#include <complex>
#include <vector>

#include "fft/math/roots.hpp"

namespace clfft::fft {

// The forward transform on the host, for tables that are spectra. The length's prime factors must be small.
// Stockham's algorithm: each round splits every remaining transform into `radix` interleaved ones.
template <class T>
void host_dft(std::vector<std::complex<T>>& data) {
  using Value = std::complex<T>;
  const auto times = [](Value a, Value b) {  // without the library's care for infinities
    return Value(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
  };
  const Count length = std::ssize(data);
  const Roots roots(length);
  std::vector<Value> next(length);
  Count count = 1;
  for (const Count radix : prime_factors(length)) {
    const Count rest = length / count / radix;
    std::vector<Value> small(radix * radix);
    for (Count i = 0; i < radix * radix; ++i) small[i] = Value(root_of_unity(i / radix * (i % radix), radix));
    for (Count m = 0; m < rest; ++m)
      for (Count k = 0; k < radix; ++k) {
        const Value twiddle(k == 0 ? 1 : roots(k * m * count));
        for (Count t = 0; t < count; ++t) {
          Value sum = data[t + count * m];
          for (Count r = 1; r < radix; ++r) sum += times(data[t + count * (m + r * rest)], small[k * radix + r]);
          next[t + count * (k + radix * m)] = times(sum, twiddle);
        }
      }
    data.swap(next);
    count *= radix;
  }
}

}  // namespace clfft::fft
