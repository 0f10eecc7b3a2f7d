// A tile is one work-item's, which goes through it row by row.

// Four sums at a time, so that an addition need not wait for the one before.
INLINE real clfft_row_sum(__global const real* values, __global const uint* indices, __global const real* x, size_t i,
                          size_t end) {
  real a = 0, b = 0, c = 0, d = 0;
  for (; i + 4 <= end; i += 4) {
    a += values[i] * x[indices[i]];
    b += values[i + 1] * x[indices[i + 1]];
    c += values[i + 2] * x[indices[i + 2]];
    d += values[i + 3] * x[indices[i + 3]];
  }
  if (i < end) a += values[i] * x[indices[i]];
  if (i + 1 < end) b += values[i + 1] * x[indices[i + 1]];
  if (i + 2 < end) c += values[i + 2] * x[indices[i + 2]];
  return (a + b) + (c + d);
}

KERNEL clfft_multiply(MULTIPLY_PARAMETERS CLFFT_USERDATA) {
  const clfft_tile tile = AT(const clfft_tile, tiles)[get_group_id(0)];
  __global const real* const values = AT(const real, values) + tile.first_entry;
  __global const uint* const indices = AT(const uint, indices) + tile.first_entry;
  if (tile.rows == 0)
    AT(real, pieces)[tile.first_result] = clfft_row_sum(values, indices, AT(const real, x), 0, tile.entries);
  size_t start = 0;
  for (uint row = tile.first_result; row < tile.first_result + tile.rows; ++row) {
    const size_t end = AT(const ushort, ends)[row];
    clfft_finish(AT(real, y), row, clfft_row_sum(values, indices, AT(const real, x), start, end), alpha,
                 beta CLFFT_PASS_USERDATA);
    start = end;
  }
}
