// The atoms pass through local memory a tile at a time. A work-item holds POINTS vertices in registers, so that one
// load of an atom serves that many pairs. Each tile has a sum of its own, which keeps rounding errors small.
#define POINTS (BLOCK / THREADS)
#define FOR_POINTS(p) _Pragma("unroll") for (int p = 0; p < POINTS; ++p)

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void sum_slice(SUM_PARAMETERS) {
  __local real4 tile[THREADS];
  FIND_SHARE;
  const int me = get_local_id(0);
  real probes[POINTS][3], edges[POINTS][3], totals[POINTS];
  FOR_POINTS(p) {
    totals[p] = 0;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      probes[p][axis] = ABOVE(block_start + p * THREADS + me, axis, projection);
      edges[p][axis] = ABOVE(block_start + p * THREADS + me, axis, layer);
    }
  }

  for (int start = 0; start < atom_count; start += THREADS) {
    const int count = min(THREADS, atom_count - start);
    if (me < count) tile[me] = atoms[start + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    real parts[POINTS], charge = 0;
    FOR_POINTS(p) parts[p] = 0;
#pragma unroll 4
    for (int i = 0; i < count; ++i) {
      const real4 atom = tile[i];
      charge += atom.w;
      FOR_POINTS(p) parts[p] = FMA(atom.w, influence(probes[p], edges[p], atom, kappa), parts[p]);
    }
    FOR_POINTS(p) totals[p] += scale * parts[p] + shift * charge;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  FOR_POINTS(p) {
    const int vertex = block_start + p * THREADS + me;
    if (vertex < vertex_count) sums[vertex] = totals[p];
  }
}
