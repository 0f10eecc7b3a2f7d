#define AT_ONCE (SPREAD_THREADS == 1 ? 1 : 4)
#define ROW_STEP ((long)SPREAD_THREADS * ROW_STRIDE)

// Subtracts the leaf times `solved` from the rows of column x below the leaf's square. Several rows at a time, so that
// their reads overlap. Inlined, it is miscompiled by PoCL 7, which adds barriers to loops that all work-items share.
OUTLINE void eliminate(__global real* x, __global const real* leaf, long column_stride, int rows, int width,
                       __local const real* solved, int thread) {
  int top = width;
#if LANES == 1 && ROW_STRIDE == 1
  if (((size_t)(leaf + top) | column_stride * sizeof(real)) % sizeof(real4) == 0) {
    const int fours = (rows - top) / 4;
    for (int i = thread; i < fours; i += 2 * SPREAD_THREADS) {
      const int other = i + SPREAD_THREADS < fours ? SPREAD_THREADS : 0;
      __global real4* own = (__global real4*)(x + top) + i;
      __global const real4* column = (__global const real4*)(leaf + top) + i;
      real4 first = own[0], second = own[other];
#pragma unroll 4
      for (int j = 0; j < width; ++j, column += column_stride / 4) {
        first -= column[0] * solved[j];
        second -= column[other] * solved[j];
      }
      own[0] = first;
      own[other] = second;
    }
    top += 4 * fours;
  }
#elif ROW_STRIDE == 1
  for (; top + 4 * LANES <= rows; top += 4 * LANES) {
    lanes sums[4];
#pragma unroll
    for (int r = 0; r < 4; ++r) sums[r] = VLOAD(x + top + r * LANES);
    for (int j = 0; j < width; ++j)
#pragma unroll
      for (int r = 0; r < 4; ++r) sums[r] -= VLOAD(leaf + j * column_stride + top + r * LANES) * solved[j];
#pragma unroll
    for (int r = 0; r < 4; ++r) VSTORE(sums[r], x + top + r * LANES);
  }
#endif
  for (long i = top + thread; i < rows; i += AT_ONCE * SPREAD_THREADS) {
    const int left = rows - i;
    __global real* own = x + i * ROW_STRIDE;
    __global const real* column = leaf + i * ROW_STRIDE;
    real sums[AT_ONCE];
#pragma unroll
    for (int r = 0; r < AT_ONCE; ++r) sums[r] = r * SPREAD_THREADS < left ? own[r * ROW_STEP] : 0;
#pragma unroll 4
    for (int j = 0; j < width; ++j, column += column_stride)
#pragma unroll
      for (int r = 0; r < AT_ONCE; ++r) sums[r] -= (r * SPREAD_THREADS < left ? column[r * ROW_STEP] : 0) * solved[j];
#pragma unroll
    for (int r = 0; r < AT_ONCE; ++r)
      if (r * SPREAD_THREADS < left) own[r * ROW_STEP] = sums[r];
  }
}

// Follows a leaf in memory. It takes the exchanges to the panel's other columns, and the eliminations to those after
// it. A group has a column to itself. The leaf begins `before` columns into the panel.
__kernel __attribute__((reqd_work_group_size(SPREAD_THREADS, 1, 1))) void spread(VIEW(leaf), long rows, long width,
                                                                                 long first, VIEW(pivots), long before,
                                                                                 long others) {
  __local real moved[2 * WIDTH], square[WIDTH * WIDTH];
  __local int partners[WIDTH];
  const long matrix = get_group_id(0) / (uint)others;
  const int other = get_group_id(0) % (uint)others, column = other < before ? other - before : other - before + width;
  catch_up(&LEAF(0, column), 1, &LEAF(0, 0), width, leaf_column, column > 0,
           AT(int, pivots) + INDEX(pivots, matrix, 0, first), first, SPREAD_THREADS, partners, square, moved, 1);
  if (column > 0) eliminate(&LEAF(0, column), &LEAF(0, 0), leaf_column, rows, width, moved, get_local_id(0));
}
