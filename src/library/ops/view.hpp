#pragma once

#include "ops/matrix.hpp"

namespace clfft::ops {

// The same part of each matrix of a batch.
struct View : Matrix {
  View(Slot where, const Matrix& matrix) : Matrix(matrix), slot(where) {}

  Slot slot;
  Count start = 0;  // in elements

  [[nodiscard]] View part(Count row, Count column, Count row_count, Count column_count) const {
    View result = *this;
    result.start += row * row_stride + column * column_stride;
    result.rows = row_count;
    result.columns = column_count;
    return result;
  }
  [[nodiscard]] View row_range(Count first, Count end) const { return part(first, 0, end - first, columns); }
  [[nodiscard]] View column_range(Count first, Count end) const { return part(0, first, rows, end - first); }

  [[nodiscard]] View transposed() const {
    View result(slot, Matrix::transposed());
    result.start = start;
    return result;
  }

  [[nodiscard]] View upside_down() const {
    View result = part(rows - 1, 0, rows, columns);
    result.row_stride = -row_stride;
    return result;
  }
};

}  // namespace clfft::ops
