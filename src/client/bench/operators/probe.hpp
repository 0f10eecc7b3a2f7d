#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "system/parallel.hpp"

// A check of a whole matrix that costs no more than reading it a few times (Freivalds' method). The result of a dense
// operator obeys an identity, such as C = A B, and both sides of that are applied to one random vector, the probe.
namespace clfft::client::bench {

using Vector = std::vector<double>;

// Where a second input starts in the one sequence of noise. The first starts at 0.
inline constexpr std::uint64_t second_noise = std::uint64_t{1} << 61U;

// No entry is near zero, where it would hide a column.
[[nodiscard]] Vector probe_vector(std::size_t size);

enum class Part : std::uint8_t { whole, lower, upper };

// Some part of a row-major matrix times a vector. A triangle's diagonal is its own, or with `unit` ones.
template <class Real>
[[nodiscard]] Vector times(const std::vector<Real>& matrix, const Vector& vector, Part part = Part::whole,
                           bool unit = false) {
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

// The largest difference over the largest expected value. It is infinite if `actual` holds a NaN.
[[nodiscard]] double difference(const Vector& actual, const Vector& expected);

}  // namespace clfft::client::bench
