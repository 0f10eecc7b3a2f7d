#pragma once

#include <functional>
#include <string>

#include "fft/math/roots.hpp"
#include "fft/problem.hpp"

namespace clfft::fft {

// Complex constants that a kernel reads. They are computed last of all, in a higher precision, and handed over one at
// a time so that no second copy of a long table is needed.
struct Table {
  using Sink = std::function<void(Count index, Cartesian<double> entry)>;
  std::string name;  // equal names mean equal entries, in every release: the store goes by them
  Count size = 0;
  std::function<void(Precision, const Sink&)> compute;
};

[[nodiscard]] Table tabulated(std::string name, Count size, Count order,
                              std::function<Exact(const Roots& roots, Count index)> entry);

// Entry i + columns * j is w^(i j step), where w = exp(-2 pi i / order).
[[nodiscard]] Table twiddle_table(Count order, Count step, Count columns, Count rows);

// Entry j is -i w^j gain / 2, for the real transform of an even length.
[[nodiscard]] Table untangle_table(Count length, int gain);

// Bluestein and Rader both bring a transform to the form y[k] = sum of a[n] b[n + k], indices modulo some period.
// That is F D F a, with the forward transform F on both sides and the diagonal D = inverse transform of b. So the
// second half of either is the first half run backwards, and the order of the frequencies in between is free.

// Since 2 n k = (n + k)^2 - n^2 - k^2, the chirp w^(-n^2 / 2) goes before and after. It is zero from `length` on.
[[nodiscard]] Table chirp_table(Count length, Count period);
[[nodiscard]] Table bluestein_diagonal(Count length, Count period);

// With n = g^m and k = g^q for a generator g, w^(n k) depends on m + q alone. The period, one less than the prime, is
// the product of coprime `lengths`, and F is the transform of an array with those dimensions. Its element (m1, m2, ...)
// has m = the sum of mi period / length i, and its frequency (j1, j2, ...) is the j whose remainders those are.
[[nodiscard]] Table rader_diagonal(const std::vector<Count>& lengths);            // with j1 fastest
[[nodiscard]] std::vector<Count> rader_order(const std::vector<Count>& lengths);  // each element's n, with m1 slowest

}  // namespace clfft::fft
