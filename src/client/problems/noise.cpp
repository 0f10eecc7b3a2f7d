#include "problems/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "system/parallel.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

// The row whose frequencies on the axes after X are the negatives of this row's.
std::size_t mirror_row(std::span<const std::size_t> lengths, std::size_t row) {
  std::size_t mirror = 0;
  std::size_t stride = 1;
  for (const std::size_t length : lengths.subspan(1)) {
    mirror += (length - row % length) % length * stride;
    stride *= length;
    row /= length;
  }
  return mirror + row * stride;
}

// Only the bins with X frequency 0 or N/2 have their conjugates among the stored half.
template <class Real>
void make_hermitian(const Problem& problem, std::vector<Real>& values) {
  const std::size_t length = problem.lengths[0];
  const std::size_t row_scalars = 2 * (length / 2 + 1);
  for (std::size_t row = 0; row < values.size() / row_scalars; ++row) {
    const std::size_t mirror = mirror_row(problem.lengths, row);
    if (mirror > row) continue;
    for (const std::size_t x : {std::size_t{0}, length % 2 == 0 ? length / 2 : 0}) {
      const std::size_t to = row * row_scalars + 2 * x;
      const std::size_t from = mirror * row_scalars + 2 * x;
      values[to] = values[from];
      values[to + 1] = mirror == row ? 0 : -values[from + 1];
    }
  }
}

}  // namespace

// Steele, Lea and Flood's SplitMix64, whose state after n steps is a multiple of n.
double noise_at(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return static_cast<double>(static_cast<std::int64_t>(bits ^ (bits >> 31U))) * 0x1p-63;
}

template <class Real>
std::vector<Real> noise(std::uint64_t first, std::size_t count) {
  std::vector<Real> values(count);
  in_parallel(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) values[i] = static_cast<Real>(noise_at(first + i));
  });
  return values;
}

// The noise alone has a 2-norm of about 2 sqrt(order / 3).
template <class Real>
std::vector<Real> regular_matrix(std::size_t order, bool shuffled) {
  std::vector<Real> values = noise<Real>(0, checked_product(order, order));
  std::vector<std::size_t> rows(order);
  std::iota(rows.begin(), rows.end(), 0);
  if (shuffled) std::ranges::sort(rows, {}, noise_at);
  for (std::size_t column = 0; column < order; ++column) {
    values[rows[column] * order + column] += 2 * std::sqrt(static_cast<Real>(order));
  }
  return values;
}

template <class Real>
std::vector<Real> random_input(const Problem& problem, std::size_t first) {
  std::vector<Real> values = noise<Real>(first * problem.input_scalars(), problem.batch * problem.input_scalars());
  if (problem.kind == Kind::c2r) make_hermitian(problem, values);
  return values;
}

template std::vector<float> noise(std::uint64_t, std::size_t);
template std::vector<double> noise(std::uint64_t, std::size_t);
template std::vector<float> regular_matrix(std::size_t, bool);
template std::vector<double> regular_matrix(std::size_t, bool);
template std::vector<float> random_input(const Problem&, std::size_t);
template std::vector<double> random_input(const Problem&, std::size_t);

}  // namespace clfft::client
