#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "references/lapack.hpp"

// How far a result of linear algebra is from right, computed in double. Each ratio is the error over what rounding at
// `roundoff` explains, and is a NaN or infinite if the result is.
namespace clfft::client::dwarfs {

// What LAPACK's own tests allow.
inline constexpr double residual_limit = 30;

// Packed and row-major.
struct Dense {
  template <class Real>
  Dense(std::span<const Real> elements, std::size_t row_count)
      : rows(row_count), columns(elements.size() / row_count), values(elements.begin(), elements.end()) {}
  Dense(std::size_t row_count, std::size_t column_count)
      : rows(row_count), columns(column_count), values(rows * columns) {}

  [[nodiscard]] double& at(std::size_t row, std::size_t column) { return values[row * columns + column]; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
  [[nodiscard]] double norm1() const;
  [[nodiscard]] std::vector<double> column_major() const;

  std::size_t rows;
  std::size_t columns;
  std::vector<double> values;
};

struct Determinant {
  double sign = 0;
  double logarithm = 0;
};

// Entry by entry, against k eps |A| |B|.
[[nodiscard]] double product_ratio(const lapack::Product& shape, double alpha, Dense a, Dense b, Dense c,
                                   double roundoff);
// Pivots count from 0.
[[nodiscard]] double factors_ratio(Dense a, const Dense& factors, std::span<const int> pivots, double roundoff);
[[nodiscard]] double solution_ratio(const Dense& a, const Dense& x, Dense b, double roundoff);
[[nodiscard]] double inverse_ratio(const Dense& a, const Dense& x, double roundoff);
// The determinant is judged twice: against the factors' diagonal, and against LAPACK's as far as the condition allows.
[[nodiscard]] double determinant_ratio(const Determinant& found, const Dense& a, const Dense& factors,
                                       std::span<const int> pivots, double roundoff);

// LAPACK's estimate in the 1-norm, or 0 if the factors are not finite.
[[nodiscard]] double reciprocal_condition(const Dense& a, const Dense& factors);

}  // namespace clfft::client::dwarfs
