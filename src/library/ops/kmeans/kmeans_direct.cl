// The assignment for a GPU, of points with few features. A group stages a tile of them in local memory, while the next
// is on its way through registers. Each work-item finds the distances of OWN points from BLOCK centres at a time.
//
// With SUMS, the group then adds the tile to its clusters, so that a pass reads the points once. There are TEAMS teams
// with a work-item for each quad. Each has its own sums of every cluster, and takes every TEAMS-th point.

#define TILE (THREADS * OWN)
// The tile is stored quad by quad. With this padding, eight work-items that go along the points' rows meet in no bank.
#define PITCH (TILE + (QUADS + 7) / QUADS)
#define PIECES (OWN * QUADS)
#if SUMS
#define CENTRE_SPACE __local
#else
#define CENTRE_SPACE __global
#endif

// Past the end, the last point repeats.
INLINE void clfft_fetch(real4* pieces, __global const real* points, uint first, bool aligned CLFFT_USERDATA) {
#pragma unroll
  for (int i = 0; i < PIECES; ++i) {
    const uint n = (uint)get_local_id(0) % THREADS + i * THREADS;
    pieces[i] = clfft_point_quad(points, min(first + n / QUADS, POINTS - 1U), n % QUADS, aligned CLFFT_PASS_USERDATA);
  }
}

INLINE void clfft_fetch_tile(real4* pieces, __global const real* points, uint first CLFFT_USERDATA) {
  if (clfft_is_aligned(points))
    clfft_fetch(pieces, points, first, true CLFFT_PASS_USERDATA);
  else
    clfft_fetch(pieces, points, first, false CLFFT_PASS_USERDATA);
}

INLINE void clfft_find_nearest(int* nearest, __local const real4* own_points, CENTRE_SPACE const real4* centres) {
  real least[OWN];
#pragma unroll
  for (int i = 0; i < OWN; ++i) least[i] = INFINITY, nearest[i] = 0;
#pragma unroll 1
  for (uint first = 0; first < CLUSTERS; first += BLOCK, centres += BLOCK * QUADS) {
    real squares[BLOCK][OWN];
#pragma unroll
    for (int i = 0; i < BLOCK * OWN; ++i) squares[i / OWN][i % OWN] = 0;
#pragma unroll 1
    for (int q = 0; q < QUADS; ++q) {
      real4 x[OWN];
#pragma unroll
      for (int i = 0; i < OWN; ++i) x[i] = own_points[q * PITCH + i * THREADS];
#pragma unroll
      for (int c = 0; c < BLOCK; ++c) {
        const real4 centre = centres[c * QUADS + q];
#pragma unroll
        for (int i = 0; i < OWN; ++i) {
          const real4 d = x[i] - centre;
          squares[c][i] = FMA(d.w, d.w, FMA(d.z, d.z, FMA(d.y, d.y, FMA(d.x, d.x, squares[c][i]))));
        }
      }
    }
#pragma unroll
    for (int c = 0; c < BLOCK; ++c)
#pragma unroll
      for (int i = 0; i < OWN; ++i)
        if (squares[c][i] < least[i]) least[i] = squares[c][i], nearest[i] = min(first + c, CLUSTERS - 1U);
  }
}

KERNEL clfft_assign(PASS, long first_group CLFFT_USERDATA) {
  __local real4 tile[QUADS * PITCH];
  __local int group_changes;
#if SUMS
  __local real4 centres[PACKED_CLUSTERS * QUADS], sums[CLUSTERS][TEAMS * QUADS];
  __local int tile_labels[TILE], members[CLUSTERS];
#endif
  const uint id = (uint)get_local_id(0) % THREADS, group = first_group + get_group_id(0);
  const uint end = CONVERGED ? 0 : POINTS;
  real4 pieces[PIECES];
  if (end > 0) clfft_fetch_tile(pieces, AT(const real, points), group * TILE CLFFT_PASS_USERDATA);
#if SUMS
  for (uint i = id; i < PACKED_CLUSTERS * QUADS; i += THREADS) centres[i] = SCRATCH(real4, PACKED)[i];
  for (uint i = id; i < CLUSTERS * TEAMS * QUADS; i += THREADS) sums[i / (TEAMS * QUADS)][i % (TEAMS * QUADS)] = 0;
  for (uint i = id; i < CLUSTERS; i += THREADS) members[i] = 0;
  real4 squares = 0;
#else
  __global const real4* const centres = SCRATCH(real4, PACKED);
#endif

  int changes = 0;
  for (uint first = group * TILE; first < end; first += GROUPS * TILE) {
#pragma unroll
    for (int i = 0; i < PIECES; ++i) tile[(id + i * THREADS) % QUADS * PITCH + (id + i * THREADS) / QUADS] = pieces[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    __global int* const labels = AT(int, labels) + first;
    const uint count = min(POINTS - first, (uint)TILE);
    int before[OWN], nearest[OWN];
#pragma unroll
    for (int i = 0; i < OWN; ++i) before[i] = id + i * THREADS < count ? labels[id + i * THREADS] : 0;
    if (first + GROUPS * TILE < POINTS)
      clfft_fetch_tile(pieces, AT(const real, points), first + GROUPS * TILE CLFFT_PASS_USERDATA);

    clfft_find_nearest(nearest, tile + id, centres);
#pragma unroll
    for (int i = 0; i < OWN; ++i) {
      if (id + i * THREADS >= count) continue;
      changes += (pass == 0) | (nearest[i] != before[i]);
      labels[id + i * THREADS] = nearest[i];
#if SUMS
      tile_labels[id + i * THREADS] = nearest[i];
      atomic_inc(members + nearest[i]);
#endif
    }
#if SUMS
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 2
    for (uint point = id < TEAMS * QUADS ? id / QUADS : TILE; point < count; point += TEAMS) {
      const int label = tile_labels[point];
      const real4 difference = tile[id % QUADS * PITCH + point] - centres[label * QUADS + id % QUADS];
      sums[label][id] += difference;
      squares = FMA(difference, difference, squares);
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  clfft_report_changes(SCRATCH(int, CHANGES), changes, &group_changes);
#if SUMS
  for (uint i = id; i < CLUSTERS * (QUADS + 1); i += THREADS) {
    const uint cluster = i / (QUADS + 1), q = i % (QUADS + 1);
    real4 sum = q == QUADS ? members[cluster] : 0;
    for (uint team = 0; q < QUADS && team < TEAMS; ++team) sum += sums[cluster][team * QUADS + q];
    ROW((long)group * CLUSTERS)[i] = sum;
  }
  clfft_report_squares(SCRATCH(real, SQUARES) + first_group, squares, tile);
#endif
}
