#include "dwarfs/checks/residuals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "dwarfs/checks/definitions.hpp"
#include "dwarfs/checks/ratio.hpp"

namespace clfft::client::dwarfs {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Dense minus_product(Dense c, const Dense& a, const Dense& b) {
  lapack::gemm({c.rows, c.columns, a.columns}, -1.0, a.values.data(), b.values.data(), 1.0, c.values.data());
  return c;
}

// The diagonal of a square is the same in either major order.
Determinant determinant_of(const std::vector<double>& factors, std::span<const int> pivots, int first_index) {
  double sign = 1;
  long double logarithm = 0;
  for (std::size_t k = 0; k < pivots.size(); ++k) {
    const double pivot = factors[k * (pivots.size() + 1)];
    if ((pivot < 0) != (pivots[k] - first_index != static_cast<int>(k))) sign = -sign;
    logarithm += std::log(std::abs(pivot));
  }
  return {sign, static_cast<double>(logarithm)};
}

double distance(const Determinant& a, const Determinant& b) {
  return std::abs(a.sign - b.sign) + std::abs(a.logarithm - b.logarithm);
}

}  // namespace

double Dense::norm1() const {
  std::vector<double> sums(columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) sums[column] += std::abs(at(row, column));
  }
  double largest = 0;
  for (const double sum : sums) largest = worse(largest, sum);
  return largest;
}

std::vector<double> Dense::column_major() const { return transposed<double>(values, rows, columns); }

double product_ratio(const lapack::Product& shape, double alpha, Dense a, Dense b, Dense c, double roundoff) {
  // The reference rounds too, which doubles the bound. A product below the normal range may be flushed to zero.
  const double epsilon = 2 * roundoff;
  const double tiny = roundoff > 1e-10 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  const auto terms = static_cast<double>(shape.k + (alpha == 1 ? 0 : 1));
  std::vector<double> entries(c.values.size());
  lapack::gemm(shape, alpha, a.values.data(), b.values.data(), 0.0, entries.data());
  for (std::size_t i = 0; i < entries.size(); ++i) c.values[i] -= entries[i];
  for (double& value : a.values) value = std::abs(value);
  for (double& value : b.values) value = std::abs(value);
  lapack::gemm(shape, std::abs(alpha), a.values.data(), b.values.data(), 0.0, entries.data());
  double worst = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    worst = worse(worst, std::abs(c.values[i]) / (terms * (epsilon * entries[i] + tiny)));
  }
  return worst;
}

double factors_ratio(Dense a, const Dense& factors, std::span<const int> pivots, double roundoff) {
  const double bound = static_cast<double>(std::max(a.rows, a.columns)) * a.norm1() * roundoff;
  Dense lower(a.rows, pivots.size());
  Dense upper(pivots.size(), a.columns);
  for (std::size_t k = 0; k < pivots.size(); ++k) {
    const auto other = static_cast<std::size_t>(pivots[k]);
    if (other < k || other >= a.rows) return infinity;
    for (std::size_t column = 0; column < a.columns; ++column) std::swap(a.at(k, column), a.at(other, column));
    lower.at(k, k) = 1;
  }
  for (std::size_t row = 0; row < a.rows; ++row) {
    for (std::size_t column = 0; column < a.columns; ++column) {
      (column < row ? lower : upper).at(row, column) = factors.at(row, column);
    }
  }
  return ratio_of(minus_product(std::move(a), lower, upper).norm1(), bound);
}

double solution_ratio(const Dense& a, const Dense& x, Dense b, double roundoff) {
  return ratio_of(minus_product(std::move(b), a, x).norm1(),
                  static_cast<double>(a.rows) * a.norm1() * x.norm1() * roundoff);
}

double inverse_ratio(const Dense& a, const Dense& x, double roundoff) {
  Dense identity(a.rows, a.rows);
  for (std::size_t k = 0; k < a.rows; ++k) identity.at(k, k) = 1;
  return solution_ratio(x, a, std::move(identity), roundoff);
}

// A relative change of eps in A moves the logarithm by up to n eps times the condition number.
double determinant_ratio(const Determinant& found, const Dense& a, const Dense& factors, std::span<const int> pivots,
                         double roundoff) {
  const auto order = static_cast<double>(a.rows);
  double summed = order;
  for (std::size_t k = 0; k < a.rows; ++k) summed += std::abs(std::log(std::abs(factors.at(k, k))));
  const double own =
      distance(found, determinant_of(factors.values, pivots, 0)) / (std::sqrt(order) * summed * roundoff);

  std::vector<double> theirs = a.column_major();
  std::vector<int> their_pivots(a.rows);
  lapack::getrf(a.rows, a.rows, theirs.data(), their_pivots.data());
  const double reciprocal = lapack::gecon(a.rows, theirs.data(), a.norm1());
  if (reciprocal < roundoff) return own;
  return worse(own, distance(found, determinant_of(theirs, their_pivots, 1)) /
                        ((order / reciprocal + std::sqrt(order) * summed) * roundoff));
}

double reciprocal_condition(const Dense& a, const Dense& factors) {
  const double norm = a.norm1();
  if (!std::isfinite(factors.norm1() + norm)) return 0;
  return lapack::gecon(a.rows, factors.column_major().data(), norm);
}

}  // namespace clfft::client::dwarfs
