// Kernels that work on whole rows. A work-item takes SPAN neighbouring columns.

INLINE int exchanged(int row, int a, int b) { return row == a ? b : row == b ? a : row; }

// The matrix and the first column of a work-item, where each matrix has whole groups.
INLINE long2 share_of(long columns, int span) {
  const long groups = (columns + THREADS * span - 1) / (THREADS * span), group = get_group_id(0);
  return (long2)(group / groups, (group % groups * THREADS + get_local_id(0)) * span);
}

// Exchanges row j with its pivot, for `count` values of j from `first` in steps of 1 or -1. The pivots may be the
// caller's, so they are kept inside the matrix.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void exchange_rows(VIEW(a), long rows, long columns,
                                                                                 VIEW(pivots), long first, long count,
                                                                                 long step) {
  const long2 share = share_of(columns, SPAN);
  const int span = min(columns - share.y, (long)SPAN);
  if (span <= 0) return;
  for (long j = first; j != first + count * step; j += step) {
    const long partner = clamp((long)AT(int, pivots)[INDEX(pivots, share.x, 0, j)], 0L, rows - 1);
    if (partner == j) continue;
    __global real* restrict p = AT(real, a) + INDEX(a, share.x, j, share.y);
    __global real* restrict q = AT(real, a) + INDEX(a, share.x, partner, share.y);
    for (int c = 0; c < (SPAN == 1 ? 1 : span); ++c) {
      const real held = p[c * a_column];
      p[c * a_column] = q[c * a_column];
      q[c * a_column] = held;
    }
  }
}

INLINE lanes gathered(__global const real* p, long stride, int count) {
  if (LANES == 1 || (stride == 1 && count >= LANES)) return VLOAD(p);
  real each[LANES];
  for (int i = 0; i < LANES; ++i) each[i] = i < count ? p[i * stride] : 0;
  return VLOAD(each);
}

INLINE void scatter(lanes x, __global real* p, long stride, int count) {
  if (LANES == 1 || (stride == 1 && count >= LANES)) {
    VSTORE(x, p);
    return;
  }
  real each[LANES];
  VSTORE(x, each);
  for (int i = 0; i < min(count, LANES); ++i) p[i * stride] = each[i];
}

// B = T^-1 B for a lower triangle T of order up to TRIANGLE.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void substitute(VIEW(t), long order, long unit, VIEW(b),
                                                                              long columns) {
  __local real triangle[TRIANGLE][TRIANGLE];  // by columns
  const long2 share = share_of(columns, SPAN);
  const int size = order;
  for (int e = get_local_id(0); e < TRIANGLE * TRIANGLE; e += THREADS) {
    const int i = e % TRIANGLE, j = e / TRIANGLE;
    triangle[j][i] = i < size && j <= i ? AT(real, t)[INDEX(t, share.x, i, j)] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each step turns the unknowns by one, so that no index into registers varies.
  for (long column = share.y; column < min(columns, share.y + SPAN); column += LANES) {
    __global real* p = AT(real, b) + INDEX(b, share.x, 0, column);
    const int count = min(columns - column, (long)LANES);
    lanes x[TRIANGLE];
    UNROLL_IF_SCALAR
    for (int i = 0; i < TRIANGLE; ++i) x[i] = i < size ? gathered(p + i * b_row, b_column, count) : 0;
#pragma unroll 1
    for (int j = 0; j < size; ++j) {
      const lanes known = unit ? x[0] : x[0] / triangle[j][j];
      scatter(known, p + j * b_row, b_column, count);
      UNROLL_IF_SCALAR
      for (int i = 1; i < (LANES == 1 ? TRIANGLE : size - j); ++i)
        x[i - 1] = x[i] - known * triangle[j][min(i + j, TRIANGLE - 1)];
    }
  }
}
