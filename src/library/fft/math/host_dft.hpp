#pragma once

#include <functional>
#include <span>
#include <vector>

#include "fft/math/roots.hpp"

namespace clfft::fft {

// The forward transform of a sequence x on the host, for tables that are spectra. It needs no memory but its result.
// The length N must have small prime factors.
//
// A block of n entries holds S(e)[k] = sum of x[j] w^(j k) for k < n, over those j that are e modulo N / n. Its r parts
// of m = n / r entries first hold the same for e + q N / n, q < r. Then, with v = w^(N / r),
//   S(e)[k + m p] = w^(e m p) * sum over q of v^(q p) part_q[k],
// so a whole block shares its few twiddles.
template <class T>
class HostDft {
 public:
  using Value = Cartesian<T>;

  HostDft(Count length, std::function<Exact(Count)> sequence)
      : length_(length), sequence_(std::move(sequence)), w_(length) {
    for (const Count radix : prime_factors(length)) {
      Level& level = levels_.emplace_back(Level{radix, {}, std::vector<Value>(radix), std::vector<Value>(radix)});
      for (Count i = 0; i < radix; ++i) level.v.push_back(root_of_unity(i, radix).as<T>());
    }
  }

  [[nodiscard]] std::vector<Value> spectrum() {
    std::vector<Value> result(length_);
    transform(result, 0, 0);
    return result;
  }

 private:
  struct Level {
    Count radix;
    std::vector<Value> v, twiddles, parts;
  };

  void transform(std::span<Value> block, Count e, std::size_t depth) {
    if (depth == levels_.size()) {
      block[0] = sequence_(e).template as<T>();
      return;
    }
    auto& [r, v, twiddles, parts] = levels_[depth];
    const Count m = std::ssize(block) / r;
    for (Count q = 0; q < r; ++q) transform(block.subspan(q * m, m), e + q * (length_ / std::ssize(block)), depth + 1);
    for (Count p = 1; p < r; ++p) twiddles[p] = w_(e * m * p).template as<T>();
    for (Count k = 0; k < m; ++k) {
      for (Count q = 0; q < r; ++q) parts[q] = block[k + q * m];
      for (Count q = 1; q < r; ++q) block[k] = block[k] + parts[q];
      for (Count p = 1; p < r; ++p) {
        Value sum = parts[0];
        for (Count q = 1; q < r; ++q) sum = r == 2 ? sum - parts[q] : sum + parts[q] * v[q * p % r];
        block[k + p * m] = sum * twiddles[p];
      }
    }
  }

  Count length_;
  std::function<Exact(Count)> sequence_;
  Roots w_;
  std::vector<Level> levels_;
};

}  // namespace clfft::fft
