#include "fft/math/tables.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "fft/math/host_dft.hpp"

namespace clfft::fft {
namespace {

using Sequence = std::function<Exact(Count)>;

template <class T>
void inverse_transform_in(Count period, const Sequence& sequence, const Table::Sink& sink) {
  const auto spectrum = HostDft<T>(period, [&](Count j) { return conj(sequence(j)); }).spectrum();
  const T scale = T(1) / static_cast<double>(period);
  for (Count k = 0; k < period; ++k) sink(k, (conj(spectrum[k]) * scale).template as<double>());
}

void inverse_transform(Precision precision, Count period, const Table::Sink& sink, const Sequence& sequence) {
  (precision == Precision::f32 ? inverse_transform_in<double> : inverse_transform_in<Extended>)(period, sequence, sink);
}

}  // namespace

Table tabulated(std::string name, Count size, Count order, std::function<Exact(const Roots&, Count)> entry) {
  return {std::move(name), size, [size, order, entry = std::move(entry)](Precision, const Table::Sink& sink) {
            const Roots roots(order);
            for (Count i = 0; i < size; ++i) sink(i, entry(roots, i).as<double>());
          }};
}

Table twiddle_table(Count order, Count step, Count columns, Count rows) {
  return tabulated(fmt::format("twiddles {} {} {} {}", order, step, columns, rows), columns * rows, order,
                   [=](const Roots& w, Count i) { return w(i % columns * (i / columns) * step); });
}

Table untangle_table(Count length, int gain) {
  return tabulated(fmt::format("untangle {} {}", length, gain), length / 4 + 1, length,
                   [=](const Roots& w, Count j) { return w(j) * Exact{0, -0.5 * gain}; });
}

Table chirp_table(Count length, Count period) {
  return tabulated(fmt::format("chirp {} {}", length, period), period, 2 * length, [=](const Roots& w, Count n) {
    return n < length ? conj(w(multiply_modulo(n, n, 2 * length))) : Exact();
  });
}

Table bluestein_diagonal(Count length, Count period) {
  return {fmt::format("bluestein {} {}", length, period), period, [=](Precision precision, const Table::Sink& sink) {
            const Roots w(2 * length);
            inverse_transform(precision, period, sink, [&](Count j) {
              return j < 2 * length - 1 ? w(multiply_modulo(j, j, 2 * length)) : Exact();
            });
          }};
}

Table rader_diagonal(const std::vector<Count>& lengths) {
  const Count period = product(lengths);
  std::vector<Count> name{period + 1};
  name.insert(name.end(), lengths.begin(), lengths.end() - 1);
  return {fmt::format("rader {}", fmt::join(name, " ")), period, [=](Precision precision, const Table::Sink& sink) {
            const Roots w(period + 1);
            const std::vector<Count> powers = generator_powers(period + 1);
            const auto by_remainders = [&](Count j, Cartesian<double> entry) {
              Count index = 0;
              for (const Count length : std::views::reverse(lengths)) index = index * length + j % length;
              sink(index, entry);
            };
            inverse_transform(precision, period, by_remainders, [&](Count m) { return w(powers[m]); });
          }};
}

std::vector<Count> rader_order(const std::vector<Count>& lengths) {
  const Count period = product(lengths);
  const std::vector<Count> powers = generator_powers(period + 1);
  std::vector<Count> order(period);
  for (Count element = 0; element < period; ++element) {
    Count m = 0;
    for (Count rest = element; const Count length : std::views::reverse(lengths)) {
      m += rest % length * (period / length);
      rest /= length;
    }
    order[element] = powers[m % period];
  }
  return order;
}

}  // namespace clfft::fft
