#include "fft/math/tables.hpp"

#include <fmt/format.h>

#include "fft/math/host_dft.hpp"

namespace clfft::fft {
namespace {

using Sequence = std::function<Exact(Count)>;

template <class T>
Table::Entries inverse_transform_in(Count period, const Sequence& sequence) {
  std::vector<std::complex<T>> data(period);
  for (Count j = 0; j < period; ++j) data[j] = std::complex<T>(std::conj(sequence(j)));
  host_dft(data);
  Table::Entries entries(period);
  for (Count k = 0; k < period; ++k) entries[k] = std::complex<double>(std::conj(data[k]) / static_cast<T>(period));
  return entries;
}

Table::Entries inverse_transform(Precision precision, Count period, const Sequence& sequence) {
  return precision == Precision::f32 ? inverse_transform_in<double>(period, sequence)
                                     : inverse_transform_in<long double>(period, sequence);
}

}  // namespace

Table tabulated(std::string name, Count size, Count order, std::function<Exact(const Roots&, Count)> entry) {
  return {std::move(name), [size, order, entry = std::move(entry)](Precision) {
            const Roots roots(order);
            Table::Entries entries(size);
            for (Count i = 0; i < size; ++i) entries[i] = std::complex<double>(entry(roots, i));
            return entries;
          }};
}

Table twiddle_table(Count order, Count step, Count columns, Count rows) {
  return tabulated(fmt::format("twiddles {} {} {} {}", order, step, columns, rows), columns * rows, order,
                   [=](const Roots& w, Count i) { return w(i % columns * (i / columns) * step); });
}

Table untangle_table(Count length, int gain) {
  return tabulated(fmt::format("untangle {} {}", length, gain), length / 4 + 1, length,
                   [=](const Roots& w, Count j) { return w(j) * Exact(0, -0.5L * gain); });
}

Table chirp_table(Count length, Count period) {
  return tabulated(fmt::format("chirp {} {}", length, period), period, 2 * length, [=](const Roots& w, Count n) {
    return n < length ? std::conj(w(multiply_modulo(n, n, 2 * length))) : Exact();
  });
}

Table bluestein_diagonal(Count length, Count period) {
  return {fmt::format("bluestein {} {}", length, period), [=](Precision precision) {
            const Roots w(2 * length);
            return inverse_transform(precision, period, [&](Count j) {
              return j < 2 * length - 1 ? w(multiply_modulo(j, j, 2 * length)) : Exact();
            });
          }};
}

Table rader_diagonal(Count prime) {
  return {fmt::format("rader {}", prime), [=](Precision precision) {
            const Roots w(prime);
            const std::vector<Count> powers = generator_powers(prime);
            return inverse_transform(precision, prime - 1, [&](Count j) { return w(powers[j]); });
          }};
}

}  // namespace clfft::fft
