// What the two ways to factor a leaf share. A leaf is a few columns, from the diagonal down, in one work-group.
//   LEAF_THREADS   that group's size
//   ROW_STRIDE     of a panel
//   PIVOTING       0 to take the diagonal as it comes
//   WARPS_REDUCE   1 where the group is whole warps of a GPU that takes inline PTX

#define LEAF(row, column) \
  AT(real, leaf)[leaf_start + matrix * leaf_distance + (column) * leaf_column + (long)(row) * ROW_STRIDE]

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
  const Candidate result = {0, INT_MAX};
  return result;
}

// Without branches, so that the candidates' reads overlap.
INLINE Candidate better(Candidate a, Candidate b) {
  const bool second = (b.size > a.size) | ((b.size == a.size) & (b.row < a.row));
  const Candidate result = {second ? b.size : a.size, second ? b.row : a.row};
  return result;
}

#if WARPS_REDUCE
INLINE uint warp_max(uint x) {
  uint most;
  asm volatile("redux.sync.max.u32 %0, %1, 0xffffffff;" : "=r"(most) : "r"(x));
  return most;
}

// Sizes are ordered as their bits are, so the words of a candidate can be compared in turn.
INLINE Candidate best_of_warp(Candidate own) {
  union {
    real size;
    uint words[sizeof(real) / 4];
  } best = {own.size};
  bool leads = true;
#pragma unroll
  for (int i = sizeof(real) / 4 - 1; i >= 0; --i) {
    const uint word = best.words[i];
    best.words[i] = warp_max(leads ? word : 0);
    leads &= word == best.words[i];
  }
  const Candidate result = {best.size, ~warp_max(leads ? ~own.row : 0)};
  return result;
}

// The row of the group's best candidate.
INLINE int elect(Candidate own, __local real* sizes, __local int* rows) {
  const int thread = get_local_id(0), rival = thread % 32 % (LEAF_THREADS / 32);
  const Candidate best = best_of_warp(own);
  if (thread % 32 == 0) {
    sizes[thread / 32] = best.size;
    rows[thread / 32] = best.row;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return best_of_warp((Candidate){sizes[rival], rows[rival]}).row;
}
#else
// Eleven at a time, which takes three rounds for 1024.
INLINE int elect(Candidate best, __local real* sizes, __local int* rows) {
  const int thread = get_local_id(0), fan = 11;
  sizes[thread] = best.size;
  rows[thread] = best.row;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int count = LEAF_THREADS; count > 1; count = (count + fan - 1) / fan) {
    const int next = (count + fan - 1) / fan;
    if (thread < next) {
#pragma unroll
      for (int i = 1; i < fan; ++i) {
        const int rival = thread + i * next < count ? thread + i * next : thread;
        best = better(best, (Candidate){sizes[rival], rows[rival]});
      }
      sizes[thread] = best.size;
      rows[thread] = best.row;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return rows[0];
}
#endif

// A GPU's division is inexact even for x / x, which would hide the zero pivot behind two equal rows. The
// remainder must be exact, so this takes a true fma even where that is emulated.
INLINE real quotient(real x, real y) {
  const real q = x / y;
  return THREADS == 1 || sizeof(real) == 8 ? q : q + fma(-q, y, x) / y;
}

// By one work-item. `verdict` is the status so far.
INLINE int record(__global int* pivots, int column, int row, real pivot, int verdict) {
  pivots[column] = row;
  return verdict < 0 && pivot == 0 ? column : verdict;
}
