#pragma once

#include <clFFT.ops.h>

#include <string_view>

#include "ops/names.hpp"

// Checks of the descriptors' fields. `what` names the field or the matrix in the message.
namespace clfft::ops {

// Where a batch of matrices lies, in elements.
struct Matrix {
  Count rows = 1, columns = 1;
  Count row_stride = 1, column_stride = 1;
  Count distance = 0;  // 0 where one matrix serves the whole batch
  Count span = 1;      // of the whole batch

  [[nodiscard]] Matrix transposed() const { return {columns, rows, column_stride, row_stride, distance, span}; }
};

// Refuses rows or matrices that overlap, and sizes that overflow.
[[nodiscard]] Matrix matrix_of(Count rows, Count columns, Count batch, const clfftPitch& pitch, std::string_view what,
                               clfftMajor major = CLFFT_ROW_MAJOR);

// From 1 to 2^31 - 1, so that kernels can count rows and columns in an int.
[[nodiscard]] Count size_of(std::uint64_t size, std::string_view what);
// Likewise, with 0 for 1.
[[nodiscard]] Count size_or_one(std::uint64_t size, std::string_view what);

[[nodiscard]] Precision precision_of(clfftPrecision precision);

}  // namespace clfft::ops
