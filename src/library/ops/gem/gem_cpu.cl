// A work-item takes its block one vector of vertices at a time, through a slice that stays in the cache. Each run of
// atoms has a sum of its own, which keeps rounding errors small.
#define RUN 128

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void sum_slice(SUM_PARAMETERS) {
  FIND_SHARE;
  const int block_end = min((long)block_start + BLOCK, vertex_count);
  for (int first = block_start; first < block_end; first += WIDTH) {
    real each[WIDTH];
    lanes probe[3], edge[3], total = 0;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      for (int lane = 0; lane < WIDTH; ++lane) each[lane] = ABOVE(first + lane, axis, projection);
      probe[axis] = LOAD_LANES(0, each);
      for (int lane = 0; lane < WIDTH; ++lane) each[lane] = ABOVE(first + lane, axis, layer);
      edge[axis] = LOAD_LANES(0, each);
    }

    for (int start = 0; start < atom_count; start += RUN) {
      lanes part = 0;
      real charge = 0;
      for (int i = start; i < min(start + RUN, atom_count); ++i) {
        const real4 atom = atoms[i];
        charge += atom.w;
        part = FMA((lanes)(atom.w), influence(probe, edge, atom, kappa), part);
      }
      total += scale * part + shift * charge;
    }

    STORE_LANES(total, 0, each);
    for (int lane = 0; lane < min(WIDTH, block_end - first); ++lane) sums[first + lane] = each[lane];
  }
}
