// Takes a factored leaf of `steps` columns to `count` other columns of its panel. Both pointers are to the leaf's first
// row, and so is `pivots`. It exchanges the columns' rows and, where they come after the leaf, solves for those beside
// its square. These are then the first rows of `moved`, which has 2 `steps` rows of `pitch`.
INLINE void catch_up(__global real* x, int count, __global const real* leaf, int steps, long column_stride, bool solves,
                     __global const int* pivots, int first, int threads, __local int* partners, __local real* square,
                     __local real* moved, int pitch) {
  const int thread = get_local_id(0);
  for (int j = thread; j < steps; j += threads) partners[j] = pivots[j] - first;
  for (int i = thread; solves && i < steps * steps; i += threads)
    square[i] = leaf[i / steps * column_stride + (long)(i % steps) * ROW_STRIDE];
  barrier(CLK_LOCAL_MEM_FENCE);

  // Only the leaf's square and its partners change rows. Undoing the exchanges finds where each comes from.
  for (uint i = thread; i < 2 * steps * pitch; i += threads) {
    int row = i / pitch < steps ? i / pitch : partners[i / pitch - steps];
    for (int j = steps - 1; j >= 0; --j) row = exchanged(row, j, partners[j]);
    moved[i] = i % pitch < count ? x[i % pitch * column_stride + (long)row * ROW_STRIDE] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int j = 0; j < (solves ? steps - 1 : 0); ++j) {
    for (uint i = (j + 1) * pitch + thread; i < steps * pitch; i += threads)
      moved[i] = FMA(-square[j * steps + i / pitch], moved[j * pitch + i % pitch], moved[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint i = thread; i < steps * pitch; i += threads) {
    if (i % pitch >= count) continue;
    __global real* const column = x + i % pitch * column_stride;
    const long row = i / pitch, partner = partners[row];
    column[row * ROW_STRIDE] = moved[i];
    if (partner >= steps) column[partner * ROW_STRIDE] = moved[steps * pitch + i];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
