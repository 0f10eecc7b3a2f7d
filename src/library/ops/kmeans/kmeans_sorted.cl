// The sums of clusters that are too many for each group to have its own. A counting sort puts the points in the order
// of their labels, and that order is then added up in runs of RUN points.
//
// The sort must give the same order every time. So the points are dealt out to PARTS work-items, and each has a counter
// for each cluster to itself. Atomic increments only spare it the wait for one before the next.

#define COUNTER(cluster, part) (SCRATCH(int, COUNTERS) + (long)(cluster) * PARTS + (part))
#define AT_ONCE 8

KERNEL clfft_count(PASS) {
  const uint part = get_global_id(0);
  if (CONVERGED || part >= PARTS) return;
  for (int cluster = 0; cluster < CLUSTERS; ++cluster) *COUNTER(cluster, part) = 0;
  for (uint first = part; first < POINTS; first += AT_ONCE * PARTS) {
    int labels[AT_ONCE];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) labels[i] = AT(const int, labels)[min(first + i * PARTS, POINTS - 1U)];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i)
      if (first + i * PARTS < POINTS) atomic_inc(COUNTER(labels[i], part));
  }
}

// Replaces each count by the sum of those before it.
INLINE void clfft_scan(__global int* counts, long length, __global int* total, __local int* shared) {
  const int id = get_local_id(0);
  const long each = (length + THREADS - 1) / THREADS, first = id * each, end = min(first + each, length);
  int sum = 0;
  for (long i = first; i < end; ++i) sum += counts[i];
  shared[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0;
  for (int other = 0; other < id; ++other) sum += shared[other];
  for (long i = first; i < end; ++i) {
    const int count = counts[i];
    counts[i] = sum;
    sum += count;
  }
  if (id == THREADS - 1) *total = sum;
}

KERNEL clfft_scan_parts(PASS) {
  __local int shared[THREADS];
  clfft_scan(COUNTER(get_group_id(0), 0), CONVERGED ? 0 : PARTS, SCRATCH(int, STARTS) + get_group_id(0), shared);
}

KERNEL clfft_scan_clusters(PASS) {
  __local int shared[THREADS];
  clfft_scan(SCRATCH(int, STARTS), CONVERGED ? 0 : CLUSTERS, SCRATCH(int, STARTS) + CLUSTERS, shared);
}

KERNEL clfft_place(PASS) {
  const uint part = get_global_id(0);
  if (CONVERGED || part >= PARTS) return;
  for (uint first = part; first < POINTS; first += AT_ONCE * PARTS) {
    int labels[AT_ONCE], ranks[AT_ONCE], starts[AT_ONCE];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) labels[i] = AT(const int, labels)[min(first + i * PARTS, POINTS - 1U)];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) starts[i] = SCRATCH(int, STARTS)[labels[i]];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) ranks[i] = first + i * PARTS < POINTS ? atomic_inc(COUNTER(labels[i], part)) : 0;
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i)
      if (first + i * PARTS < POINTS) SCRATCH(int, ORDER)[starts[i] + ranks[i]] = first + i * PARTS;
  }
}

INLINE void clfft_write_row(__global real4* row, int q, real4 sum, int members) {
  row[q] = sum;
  if (q == 0) row[QUADS] = members;
}

// A work-item takes one quad of a run. Runs and labels both rise along the order, so their sum numbers the rows.
KERNEL clfft_add_runs(PASS CLFFT_USERDATA) {
  __local real4 shared[THREADS];
  __global const real* const points = AT(const real, points);
  const long run = get_global_id(0) / QUADS, end = CONVERGED ? 0 : min((run + 1) * RUN, (long)POINTS);
  const int q = get_global_id(0) % QUADS;
  int cluster = -1, members = 0;
  real4 centre = 0, sum = 0, squares = 0;
  for (long first = run * RUN; first < end; first += AT_ONCE) {
    int order[AT_ONCE], labels[AT_ONCE];
    real4 x[AT_ONCE];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) order[i] = SCRATCH(int, ORDER)[min(first + i, end - 1)];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) {
      labels[i] = AT(const int, labels)[order[i]];
      x[i] = clfft_point_quad(points, order[i], q, clfft_is_aligned(points) CLFFT_PASS_USERDATA);
    }
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) {
      if (first + i >= end) continue;
      if (labels[i] != cluster) {
        if (members > 0) clfft_write_row(ROW(run + cluster), q, sum, members);
        cluster = labels[i], members = 0, sum = 0;
        centre = clfft_centre_quad(AT(const real, centres), cluster, q);
      }
      const real4 difference = x[i] - centre;
      sum += difference, ++members;
      squares = FMA(difference, difference, squares);
    }
  }
  if (members > 0) clfft_write_row(ROW(run + cluster), q, sum, members);
  clfft_report_squares(SCRATCH(real, SQUARES), squares, shared);
}
