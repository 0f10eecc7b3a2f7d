// What the sparse products of all devices share. A group of THREADS work-items takes one tile of row_tiles.hpp.

#define INLINE static inline __attribute__((always_inline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void

typedef struct {
  ulong first_entry;
  uint first_result;
  ushort entries, rows;
} clfft_tile;

typedef struct {
  uint row, first_piece, pieces;
} clfft_long_row;

#define MULTIPLY_PARAMETERS                                                                                       \
  BUFFER(tiles), BUFFER(ends), BUFFER(indices), BUFFER(values), BUFFER(x), BUFFER(y), BUFFER(pieces), real alpha, \
      real beta

// A factor of 0 cancels even a NaN.
INLINE void clfft_finish(__global real* y, uint row, real sum, real alpha, real beta CLFFT_USERDATA) {
  real value = alpha == 0 ? 0 : alpha * sum;
  if (beta != 0) value += beta * y[row];
  CLFFT_STORE(y, row, value);
}

// One group for each long row. The order of the sum is fixed, so every run gives the same bits.
KERNEL clfft_add_pieces(BUFFER(long_rows), BUFFER(pieces), BUFFER(y), real alpha, real beta CLFFT_USERDATA) {
  __local real sums[THREADS];
  const clfft_long_row row = AT(const clfft_long_row, long_rows)[get_group_id(0)];
  const uint id = get_local_id(0);
  real sum = 0;
  for (uint i = id; i < row.pieces; i += THREADS) sum += AT(const real, pieces)[row.first_piece + i];
  sums[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) {
    for (uint i = 1; i < min(row.pieces, (uint)THREADS); ++i) sum += sums[i];
    clfft_finish(AT(real, y), row.row, sum, alpha, beta CLFFT_PASS_USERDATA);
  }
}
