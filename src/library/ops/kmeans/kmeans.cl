// What the clusterings of all devices share. A pass packs the centres, assigns the points, adds up each cluster, moves
// the centres and reports. No real number is added atomically, so every run gives the same bits.
//
// Features go in fours, or *quads*, with zeros after the last; q counts them. A cluster's total comes in several *rows*
// of scratch. A row has QUADS quads for the sum of some points' differences from their centre, and one for their
// number. The differences are small beside the points, and so are the rounding errors of their sum.

#define INLINE static inline __attribute__((always_inline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void

#define STATE BUFFER(points), BUFFER(centres), BUFFER(labels), BUFFER(status), BUFFER(scratch)
#define PASS STATE, long pass, long threshold
// A kernel with barriers then empties its loops, and does not return: PoCL 3.1 would run its end wrongly.
#define CONVERGED (pass > 0 && AT(const int, status)[1] <= threshold)
// The caller's scratch need not be aligned for a quad of doubles.
#define SCRATCH(type, name) ((__global type*)(AT(char, scratch) + (-(size_t)AT(char, scratch) & 31) + name##_AT))
#define ROW(number) (SCRATCH(real4, SUMS) + (long)(number) * (QUADS + 1))

INLINE bool clfft_is_aligned(__global const real* points) {
  return !CLFFT_PRE && LEADING % 4 == 0 && (size_t)points % sizeof(real4) == 0;
}

INLINE real4 clfft_point_quad(__global const real* points, long point, int q, bool aligned CLFFT_USERDATA) {
  const long at = point * LEADING + 4 * q;
  const bool whole = FEATURES % 8 == 0 || q < FEATURES / 4;
  if (aligned && whole) return *(__global const real4*)(points + at);
  real four[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) four[i] = whole || 4 * q + i < FEATURES ? CLFFT_LOAD(points, at + i) : 0;
  return (real4)(four[0], four[1], four[2], four[3]);
}

INLINE real4 clfft_centre_quad(__global const real* centres, long centre, int q) {
  __global const real* const p = centres + centre * FEATURES + 4 * q;
  if (FEATURES % 4 == 0 || q < FEATURES / 4) return vload4(0, p);
  return (real4)(p[0], FEATURES % 4 > 1 ? p[1] : 0, FEATURES % 4 > 2 ? p[2] : 0, 0);
}

INLINE real clfft_quad_sum(real4 v) { return (v.x + v.y) + (v.z + v.w); }

// Over the work-items whose ids are equal modulo `apart`. The first of each has the result.
INLINE real4 clfft_group_sum(real4 own, uint apart, __local real4* shared) {
#if THREADS > 1
  const uint id = get_local_id(0);
  for (uint width = THREADS / 2; width >= apart; width /= 2) {
    if (id >= width && id < 2 * width) shared[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < width) own += shared[id + width];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return own;
}

// The group's part of the sum of squared distances.
INLINE void clfft_report_squares(__global real* all, real4 own, __local real4* shared) {
  own = clfft_group_sum(own, 1, shared);
  if (get_local_id(0) == 0) all[get_group_id(0)] = clfft_quad_sum(own);
}

INLINE void clfft_report_changes(__global int* all, int own, __local int* shared) {
  if (get_local_id(0) == 0) *shared = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (own > 0) atomic_add(shared, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && *shared > 0) atomic_add(all, *shared);
}

// With PRODUCTS, the nearest centre c is that with the least |c - o|^2 / 2 - (x - o).(c - o), which takes half the
// arithmetic of |x - c|^2. The two terms cancel unless the origin o lies among the points. Each of its features is
// that of a centre, so whole numbers stay whole and their ties exact: the one nearest the mean of up to 64 centres.
KERNEL clfft_find_origin(PASS) {
  const int feature = get_global_id(0), count = min(CLUSTERS, 64);
  if (CONVERGED || feature >= DEPTH) return;
  real origin = 0;
  if (feature < FEATURES) {
    __global const real* const column = AT(const real, centres) + feature;
    const long stride = (long)(CLUSTERS / count) * FEATURES;
    real mean = 0;
#pragma unroll 8
    for (int i = 0; i < count; ++i) mean += column[i * stride];
    mean /= count;
    origin = column[0];
#pragma unroll 8
    for (int i = 0; i < count; ++i)
      if (fabs(column[i * stride] - mean) < fabs(origin - mean)) origin = column[i * stride];
  }
  SCRATCH(real, ORIGIN)[feature] = origin;
}

// Into blocks of PACKED centres, each feature by feature for DEPTH features. Copies of the last centre fill the last
// block, and lose every tie with it. With PRODUCTS, it packs o - c, and |c - o|^2 / 2 is the centre's *bias*.
KERNEL clfft_pack(PASS) {
  const long slot = get_global_id(0);
  if (CONVERGED || slot >= PACKED_CLUSTERS) return;
  if (slot == 0) *SCRATCH(int, CHANGES) = 0;
  __global const real* const centre = AT(const real, centres) + min(slot, CLUSTERS - 1L) * FEATURES;
  __global real* const packed = SCRATCH(real, PACKED) + slot / PACKED * PACKED * DEPTH + slot % PACKED;
  real squares = 0;
  for (int f = 0; f < DEPTH; ++f) {
    const real value = f >= FEATURES ? 0 : PRODUCTS ? SCRATCH(real, ORIGIN)[f] - centre[f] : centre[f];
    packed[(long)f * PACKED] = value;
    squares = FMA(value, value, squares);
  }
  SCRATCH(real, BIASES)[slot] = squares / 2;
}

// A group takes SLAB quads of one centre. An assignment with SUMS leaves a row for each of its groups and each cluster.
// For the rows of a sorted sum, see kmeans_sorted.cl.
KERNEL clfft_move(PASS) {
  __local real4 shared[THREADS];
  const int id = get_local_id(0), slabs = (QUADS + SLAB - 1) / SLAB, cluster = get_group_id(0) / slabs;
  const int q = get_group_id(0) % slabs * SLAB + id % SLAB;
#if SUMS
  const long first = cluster, stride = CLUSTERS, rows = GROUPS;
#else
  const int start = SCRATCH(int, STARTS)[cluster], end = SCRATCH(int, STARTS)[cluster + 1];
  const long first = (long)cluster + start / RUN, stride = 1,
             rows = start < end ? (end - 1) / RUN - start / RUN + 1 : 0;
#endif
  const bool converged = CONVERGED;
  real4 sum = 0;
  real members = 0;
#pragma unroll 8
  for (long i = id / SLAB; i < (converged ? 0 : rows); i += THREADS / SLAB) {
    sum += ROW(first + i * stride)[min(q, QUADS - 1)];
    members += ROW(first + i * stride)[QUADS].x;
  }
  sum = clfft_group_sum(sum, SLAB, shared);
  members = clfft_group_sum((real4)members, SLAB, shared).x;
  if (id >= SLAB || members == 0) return;
  for (int f = 4 * q; f < min(4 * q + 4, FEATURES); ++f, sum = sum.yzwx)
    AT(real, centres)[(long)cluster * FEATURES + f] += sum.x / members;
}

KERNEL clfft_report(PASS, BUFFER(history)) {
  __local real4 shared[THREADS];
  const bool converged = CONVERGED;
  barrier(CLK_GLOBAL_MEM_FENCE);
  real own = 0;
#pragma unroll 8
  for (long i = get_local_id(0); i < (converged ? 0 : SUMMING_GROUPS); i += THREADS) own += SCRATCH(real, SQUARES)[i];
  own = clfft_group_sum((real4)own, 1, shared).x;
  if (converged || get_local_id(0) != 0) return;
  AT(int, status)[0] = pass + 1;
  AT(int, status)[1] = *SCRATCH(int, CHANGES);
  if (history_buffer) AT(real, history)[pass] = own;
}
