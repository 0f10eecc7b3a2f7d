// What the two ways to factor a leaf share. A leaf is a few columns, from the diagonal down, in one work-group.
//   LEAF_THREADS   that group's size
//   ROW_STRIDE     of a panel
//   PIVOTING       0 to take the diagonal as it comes

#define LEAF_PARAMETERS VIEW(leaf), long rows, long width, long first, VIEW(pivots), BUFFER(status)
#define LEAF(row, column) AT(real, leaf)[leaf_start + matrix * leaf_distance + (column) * leaf_column + (long)(row) * ROW_STRIDE]

typedef struct {
  real size;
  int row;
} Candidate;

// A NaN counts as infinite, so that some row always wins.
INLINE Candidate candidate(real value, int row) {
  const Candidate result = {fmin(fabs(value), (real)INFINITY), row};
  return result;
}

INLINE Candidate no_candidate(void) {
  const Candidate result = {-1, 0};
  return result;
}

INLINE Candidate better(Candidate a, Candidate b) {
  return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

// The best of the group's candidates. Eleven at a time reduces 1024 in three rounds.
INLINE int elect(Candidate best, __local real* sizes, __local int* rows) {
  const int thread = get_local_id(0), fan = 11;
  sizes[thread] = best.size;
  rows[thread] = best.row;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int count = LEAF_THREADS; count > 1; count = (count + fan - 1) / fan) {
    const int next = (count + fan - 1) / fan;
    if (thread < next) {
#pragma unroll
      for (int i = 1; i < fan; ++i) {
        const int rival = min(thread + i * next, count - 1);
        if (thread + i * next < count) best = better(best, (Candidate){sizes[rival], rows[rival]});
      }
      sizes[thread] = best.size;
      rows[thread] = best.row;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return rows[0];
}

// A GPU's division is inexact even for x / x, which would hide the zero pivot behind two equal rows.
INLINE real quotient(real x, real y) {
  const real q = x / y;
  return THREADS == 1 || !isfinite(y) || !isfinite(q) ? q : q + fma(-q, y, x) / y;
}

// By one work-item. `verdict` is the status so far.
INLINE int record(__global int* pivots, int column, int row, real pivot, int verdict) {
  pivots[column] = row;
  return verdict < 0 && pivot == 0 ? column : verdict;
}
