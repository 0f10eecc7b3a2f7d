#pragma once

#include <clFFT.ops.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "system/parallel.hpp"

// The operators that need no library for a reference, as their definitions read.
namespace clfft::client::dwarfs {

// Of one row-major matrix or a batch of them. Blocks keep both sides in the cache.
template <class T>
void transpose(std::span<const T> from, std::span<T> to, std::size_t rows, std::size_t columns) {
  constexpr std::size_t block = 32;
  const std::size_t bands = (rows + block - 1) / block;
  const auto transpose_bands = [&](std::size_t begin, std::size_t end) {
    for (std::size_t band = begin; band < end; ++band) {
      const std::size_t origin = band / bands * rows * columns;
      const std::size_t top = band % bands * block;
      for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t row = top; row < std::min(rows, top + block); ++row) {
          to[origin + column * rows + row] = from[origin + row * columns + column];
        }
      }
    }
  };
  in_parallel(from.size() / (rows * columns) * bands, transpose_bands, block * columns);
}

template <class T>
[[nodiscard]] std::vector<T> transposed(std::span<const T> values, std::size_t rows, std::size_t columns) {
  std::vector<T> result(values.size());
  transpose<T>(values, result, rows, columns);
  return result;
}

// All the steps of a stencil on packed images, in the arithmetic of Real.
template <class Real>
[[nodiscard]] std::vector<Real> apply_stencil(const clfftStencil& stencil, std::vector<Real> images,
                                              const std::vector<Real>& weights);

// The largest error, over what the rounding of each step's sums explains.
template <class Real>
[[nodiscard]] double stencil_ratio(const clfftStencil& stencil, const std::vector<Real>& images,
                                   const std::vector<Real>& weights, const std::vector<Real>& result);

}  // namespace clfft::client::dwarfs
