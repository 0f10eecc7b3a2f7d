#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "dwarfs/checks/ratio.hpp"
#include "dwarfs/job.hpp"

// From a user's matrices to numbers in the precision of the work.
namespace clfft::client::dwarfs {

template <class Real>
inline constexpr NpyType real_type{'f', sizeof(Real)};

// Without a flag, only a binary file whose type does not fit a float asks for it.
[[nodiscard]] bool needs_double(const Job& job, std::span<const Matrix> matrices);

// For work in single precision: tells of values that it makes zero.
void warn_of_underflow(Job& job, const Matrix& matrix);

// Calls `action` with a float or a double.
template <class Action>
void in_precision(Job& job, std::span<const Matrix> matrices, const Action& action) {
  if (needs_double(job, matrices)) return action(double{});
  for (const Matrix& matrix : matrices) warn_of_underflow(job, matrix);
  return action(float{});
}

// Words for where an element lies. By default they are its row and column.
using Position = std::function<std::string(std::size_t index)>;

// Refuses complex numbers, and values that Real cannot hold. If `finite_for` names a purpose, it also refuses NaNs and
// infinities.
template <class Real>
[[nodiscard]] std::vector<Real> values_of(const Matrix& matrix, const char* finite_for = nullptr,
                                          Position position_of = {});

template <class Real>
void warn_of_overflow(Job& job, const std::vector<Real>& result,
                      std::initializer_list<const std::vector<Real>*> inputs) {
  const auto is_finite = [](const std::vector<Real>* values) {
    return std::ranges::all_of(*values, [](Real value) { return std::isfinite(value); });
  };
  if (is_finite(&result) || !std::ranges::all_of(inputs, is_finite)) return;
  job.report().warn(std::is_same_v<Real, float> ? "the result overflowed single precision; try --double"
                                                : "the result overflowed double precision");
}

// Part `index` of `count` equal parts.
template <class T>
[[nodiscard]] std::span<const T> part(const std::vector<T>& values, std::size_t index, std::size_t count) {
  return std::span(values).subspan(values.size() / count * index, values.size() / count);
}

// The worst of ratio(0) to ratio(count - 1).
[[nodiscard]] double worst_of(std::size_t count, const std::function<double(std::size_t)>& ratio);

// Job::inputs(), with the problem that --size generates.
[[nodiscard]] std::vector<Matrix> inputs_or_noise(Job& job, const std::vector<std::string>& names);
[[nodiscard]] std::vector<Matrix> input_or_regular_matrix(Job& job, bool shuffled);

}  // namespace clfft::client::dwarfs
