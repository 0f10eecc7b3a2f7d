#include "ops/matrix.hpp"

#include <limits>

namespace clfft::ops {
namespace {

// Of `count` things that are `stride` apart and each `each` long.
Count spanned(Count count, std::uint64_t stride, Count each, std::string_view what) {
  constexpr std::uint64_t limit = std::uint64_t{1} << 56;
  if (stride > limit / count) throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} is too large for any buffer", what);
  return (count - 1) * static_cast<Count>(stride) + each;
}

}  // namespace

Matrix matrix_of(Count rows, Count columns, Count batch, const clfftPitch& pitch, std::string_view what,
                 clfftMajor major) {
  if (major == CLFFT_COLUMN_MAJOR) return matrix_of(columns, rows, batch, pitch, what).transposed();
  if (major != CLFFT_ROW_MAJOR)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is not a valid major order", static_cast<int>(major));
  const std::uint64_t leading = pitch.leading == 0 ? columns : pitch.leading;
  const Count one = spanned(rows, leading, columns, what);
  if (static_cast<Count>(leading) < columns)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the leading dimension of {} is {}, and must be at least {}", what, leading,
                columns);
  const std::uint64_t distance = pitch.distance == 0 ? rows * leading : pitch.distance;
  const Count all = spanned(batch, distance, one, what);
  const Matrix matrix{rows, columns, static_cast<Count>(leading), 1, static_cast<Count>(distance), all};
  const bool side_by_side = matrix.distance >= columns && all - one + columns <= matrix.row_stride;
  if (batch > 1 && matrix.distance < one && !side_by_side)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the matrices of {} are {} elements apart, and each spans {}", what, distance,
                one);
  return matrix;
}

Count size_of(std::uint64_t size, std::string_view what) {
  constexpr std::uint64_t most = std::numeric_limits<std::int32_t>::max();
  if (size == 0 || size > most)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is {}, and must be from 1 to {}", what, size, most);
  return static_cast<Count>(size);
}

Count size_or_one(std::uint64_t size, std::string_view what) { return size == 0 ? 1 : size_of(size, what); }

Precision precision_of(clfftPrecision precision) {
  if (static_cast<int>(precision) == 0 || precision == CLFFT_SINGLE) return Precision::f32;
  if (precision == CLFFT_DOUBLE) return Precision::f64;
  throw Error(CLFFT_INVALID_ARG_VALUE, "{} is not a valid precision for an operator", static_cast<int>(precision));
}

}  // namespace clfft::ops
