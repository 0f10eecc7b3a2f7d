#include "bench/workers/probe.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "problems/noise.hpp"
#include "system/parallel.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

using Vector = std::vector<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

// Where each array starts in the one sequence of noise.
constexpr std::uint64_t b_noise = std::uint64_t{1} << 61U;
constexpr std::uint64_t probe_noise = std::uint64_t{1} << 62U;

// No entry is near zero, where it would hide a column.
Vector probe_vector(std::size_t size) {
  Vector probe = noise<double>(probe_noise, size);
  for (double& value : probe) value += std::copysign(1, value);
  return probe;
}

enum class Part : std::uint8_t { whole, lower, upper };

// Some part of a row-major matrix times a vector. A triangle's diagonal is its own, or else ones.
template <class Real>
Vector times(const std::vector<Real>& matrix, const Vector& vector, Part part = Part::whole, bool unit = false) {
  const std::size_t columns = vector.size();
  Vector product(matrix.size() / columns);
  const auto multiply_rows = [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const Real* const line = &matrix[row * columns];
      const double diagonal = part == Part::whole || unit ? 1 : line[row];
      double sum = part == Part::whole ? 0 : diagonal * vector[row];
      const std::size_t last = part == Part::lower ? row : columns;
      for (std::size_t column = part == Part::upper ? row + 1 : 0; column < last; ++column)
        sum += line[column] * vector[column];
      product[row] = sum;
    }
  };
  in_parallel(product.size(), multiply_rows, columns);
  return product;
}

double difference(const Vector& actual, const Vector& expected) {
  double largest = 0;
  double scale = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (!std::isfinite(actual[i])) return infinity;
    largest = std::max(largest, std::abs(actual[i] - expected[i]));
    scale = std::max(scale, std::abs(expected[i]));
  }
  return largest / scale;
}

template <class Real>
double wrong_share(const Operation& operation, const std::vector<Real>& a, const std::vector<Real>& b) {
  constexpr std::size_t band = 32;
  std::atomic<std::size_t> total = 0;
  const auto compare_rows = [&](std::size_t begin, std::size_t end) {
    std::size_t wrong = 0;
    for (std::size_t top = begin; top < end; top += band) {
      for (std::size_t column = 0; column < operation.columns; ++column) {
        for (std::size_t row = top; row < std::min(end, top + band); ++row) {
          if (a[row * operation.columns + column] != b[column * operation.rows + row]) ++wrong;
        }
      }
    }
    total += wrong;
  };
  in_parallel(operation.rows, compare_rows, operation.columns);
  return static_cast<double>(total) / static_cast<double>(a.size());
}

// The pixel under tap `tap` of the window around `centre`.
std::size_t clamped(std::size_t centre, std::size_t tap, std::size_t radius, std::size_t length) {
  return std::min(std::max(centre + tap, radius) - radius, length - 1);
}

// A row of weights acts on an image from the right, so it can act on the probe first. A box has only one such row.
template <class Real>
Vector stencil_times(const Operation& operation, const OperationInput<Real>& input, const Vector& probe) {
  const std::size_t side = 2 * operation.radius + 1;
  const bool box = operation.kind == Operator::box;
  const double mean = 1 / static_cast<double>(side * side);
  Vector result(operation.rows);
  Vector product;
  for (std::size_t dy = 0; dy < side; ++dy) {
    if (dy == 0 || !box) {
      Vector spread(operation.columns);
      for (std::size_t dx = 0; dx < side; ++dx) {
        const double weight = box ? mean : input.b[dy * side + dx];
        for (std::size_t x = 0; x < probe.size(); ++x)
          spread[clamped(x, dx, operation.radius, probe.size())] += weight * probe[x];
      }
      product = times(input.a, spread);
    }
    for (std::size_t y = 0; y < result.size(); ++y)
      result[y] += product[clamped(y, dy, operation.radius, result.size())];
  }
  return result;
}

// Read as row-major, a column-major decomposition is A P' = L U, with the unit diagonal on U.
template <class Real>
double factors_error(const std::vector<Real>& a, const OperationResult<Real>& result, Vector probe) {
  const auto& [factors, pivots, column_major] = result;
  const std::size_t order = probe.size();
  if (std::ranges::any_of(pivots, [&](int row) { return static_cast<std::size_t>(row) >= order; })) return infinity;
  const Vector actual = times(factors, times(factors, probe, Part::upper, column_major), Part::lower, !column_major);
  for (std::size_t k = order; column_major && k-- > 0;) std::swap(probe[k], probe[static_cast<std::size_t>(pivots[k])]);
  Vector expected = times(a, probe);
  for (std::size_t k = 0; !column_major && k < order; ++k)
    std::swap(expected[k], expected[static_cast<std::size_t>(pivots[k])]);
  return difference(actual, expected);
}

}  // namespace

template <class Real>
OperationInput<Real>::OperationInput(const Operation& operation) {
  const auto& [kind, is_double, rows, columns, depth, radius, structure] = operation;
  if (operation.eliminates()) {
    a = regular_matrix<Real>(rows, true);
    return;
  }
  a = noise<Real>(0, checked_product(rows, kind == Operator::gemm ? depth : columns));
  if (kind == Operator::gemm) b = noise<Real>(b_noise, checked_product(depth, columns));
  if (kind == Operator::stencil) b = noise<Real>(b_noise, (2 * radius + 1) * (2 * radius + 1));
  if (kind != Operator::box) return;
  // Clamping repeats the border, which at full strength would drown all else in a wide box.
  const auto repeats = static_cast<Real>(radius + 1);
  for (std::size_t y = 0; y < rows; ++y) {
    for (const std::size_t x : {std::size_t{0}, columns - 1}) a[y * columns + x] /= repeats;
  }
  for (const std::size_t y : {std::size_t{0}, rows - 1}) {
    for (Real& value : std::span(a).subspan(y * columns, columns)) value /= repeats;
  }
}

template <class Real>
double operation_error(const Operation& operation, const OperationInput<Real>& input,
                       const OperationResult<Real>& result) {
  if (operation.kind == Operator::transpose) return wrong_share(operation, input.a, result.values);
  const Vector probe = probe_vector(operation.columns);
  if (operation.is_lud()) return factors_error(input.a, result, probe);
  const Vector actual = times(result.values, probe);
  if (operation.kind == Operator::inverse) return difference(times(input.a, actual), probe);
  if (operation.kind == Operator::gemm) return difference(actual, times(input.a, times(input.b, probe)));
  return difference(actual, stencil_times(operation, input, probe));
}

template struct OperationInput<float>;
template struct OperationInput<double>;
template double operation_error(const Operation&, const OperationInput<float>&, const OperationResult<float>&);
template double operation_error(const Operation&, const OperationInput<double>&, const OperationResult<double>&);

}  // namespace clfft::client::bench
