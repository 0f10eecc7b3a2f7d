// Kernels that work on whole rows. A work-item takes SPAN neighbouring columns.

INLINE int exchanged(int row, int a, int b) { return row == a ? b : row == b ? a : row; }

// The matrix and the first column of a work-item, where each matrix has whole groups.
INLINE long2 share_of(long columns, int span) {
  const long groups = (columns + THREADS * span - 1) / (THREADS * span), group = get_group_id(0);
  return (long2)(group / groups, (group % groups * THREADS + get_local_id(0)) * span);
}

// The pivots may be the caller's, so they are kept inside the matrix.
INLINE int partner_of(__global const int* pivots, int row, int rows) { return clamp(pivots[row], 0, rows - 1); }

// Eight exchanges in one column with their reads overlapping, unless two of them share a row.
INLINE bool exchange_eight(__global real* x, long stride, int rows, __global const int* pivots, int first, int step) {
  int partners[8];
  real own[8], other[8];
  bool meet = false;
#pragma unroll
  for (int i = 0; i < 8; ++i) partners[i] = partner_of(pivots, first + i * step, rows);
#pragma unroll
  for (int i = 0; i < 64; ++i)
    if (i / 8 != i % 8) meet |= (partners[i / 8] == partners[i % 8]) | (partners[i / 8] == first + i % 8 * step);
  if (meet) return false;
#pragma unroll
  for (int i = 0; i < 8; ++i) own[i] = x[(first + i * step) * stride], other[i] = x[partners[i] * stride];
#pragma unroll
  for (int i = 0; i < 8; ++i) x[(first + i * step) * stride] = other[i], x[partners[i] * stride] = own[i];
  return true;
}

// In `width` adjacent columns, while fetching the same rows of the column that lies `ahead`.
INLINE void exchange_in(__global real* x, long stride, int width, long ahead, int rows, __global const int* pivots,
                        int first, int count, int step) {
  for (int done = 0; done < count; ++done) {
    const int row = first + done * step;
    if (SPAN == 1 && count - done >= 8 && exchange_eight(x, stride, rows, pivots, row, step)) {
      done += 7;
      continue;
    }
    const int partner = partner_of(pivots, row, rows);
    if (partner == row) continue;
    __global real* restrict p = x + row * stride, * restrict q = x + partner * stride;
    if (SPAN > 1 && ahead != 0) {
      CLFFT_PREFETCH(p + ahead);
      CLFFT_PREFETCH(q + ahead);
    }
    for (int c = 0; c < width; ++c) {
      const real held = p[c];
      p[c] = q[c];
      q[c] = held;
    }
  }
}

// Exchanges row j with its pivot, for `count` values of j from `first` in steps of 1 or -1. Columns that lie apart are
// taken one after another, since together they would compete for the same places in a cache.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void exchange_rows(VIEW(a), long rows, long columns,
                                                                                 VIEW(pivots), long first, long count,
                                                                                 long step) {
  const long2 share = share_of(columns, SPAN);
  const int span = min(columns - share.y, (long)SPAN);
  if (span <= 0) return;
  __global real* x = AT(real, a) + INDEX(a, share.x, 0, share.y);
  __global const int* partners = AT(int, pivots) + INDEX(pivots, share.x, 0, 0);
  if (SPAN > 1 && a_column == 1)
    exchange_in(x, a_row, span, 0, rows, partners, first, count, step);
  else
    for (int c = 0; c < (SPAN == 1 ? 1 : span); ++c)
      exchange_in(x + c * a_column, a_row, 1, c + 1 < span ? a_column : 0, rows, partners, first, count, step);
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
  __local real triangle[TRIANGLE][TRIANGLE] __attribute__((aligned(16)));  // each column from the diagonal down
  const long2 share = share_of(columns, SPAN);
  const int size = order;
  UNROLL_IF_SCALAR
  for (int round = 0; round < TRIANGLE * TRIANGLE; round += THREADS) {
    const int e = round + get_local_id(0);
    const int j = e / TRIANGLE, i = j + e % TRIANGLE;
    triangle[j][i - j] = i < size ? AT(real, t)[INDEX(t, share.x, i, j)] : 0;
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
      const lanes known = unit ? x[0] : x[0] / triangle[j][0];
      scatter(known, p + j * b_row, b_column, count);
      UNROLL_IF_SCALAR
      for (int i = 1; i < (LANES == 1 ? TRIANGLE : size - j); ++i) x[i - 1] = x[i] - known * triangle[j][i];
    }
  }
}
