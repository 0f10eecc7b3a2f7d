// For small windows. A work-item sums a *patch* of PATCH_ROWS rows by one vector of 16 bytes, and holds all the pixels
// that it needs in registers. Its neighbours' reads have most of them in the cache, so local memory would gain nothing.
// A group's patches lie WIDE side by side.

#if PATCH_COLUMNS == 4
#define VECTOR real4
#define VECTOR_OF(p) (real4)((p)[0], (p)[1], (p)[2], (p)[3])
#define STORE_VECTOR vstore4
#else
#define VECTOR real2
#define VECTOR_OF(p) (real2)((p)[0], (p)[1])
#define STORE_VECTOR vstore2
#endif
#define HELD_ROWS (PATCH_ROWS + 2 * RADIUS_Y)
#define HELD_COLUMNS (PATCH_COLUMNS + 2 * RADIUS_X)

INLINE void clfft_read_pixels(real* to, __global const real* from, int count, bool aligned) {
  real4 four = 0;
  if (aligned && count == 2) four.xy = *(__global const real2*)from;
  if (aligned && count == 4) four = *(__global const real4*)from;
  UNROLL for (int i = 0; i < count; ++i, four = four.yzwx) to[i] = aligned && count > 1 ? four.x : from[i];
}

// A row of the image is whole vectors, so the pixels to one side of a patch are all inside it or all outside.
INLINE void clfft_read_patch(real held[HELD_ROWS][HELD_COLUMNS], clfft_image in, index top, index left, bool aligned) {
  const bool is_first = left == 0, is_last = left + PATCH_COLUMNS == COLUMNS;
  const index before = !is_first ? left - RADIUS_X : WRAP ? COLUMNS - RADIUS_X : left;
  const index after = !is_last ? left + PATCH_COLUMNS : WRAP ? 0 : left;
  UNROLL for (int y = 0; y < HELD_ROWS; ++y) {
    const index wanted = top + y - RADIUS_Y, found = clfft_brought_inside(wanted, ROWS);
    __global const real* const row = in.pixels + clfft_offset_of(in, found, 0);
    real* const own = held[y] + RADIUS_X;
    clfft_read_pixels(own, row + left, PATCH_COLUMNS, aligned);
    clfft_read_pixels(held[y], row + before, RADIUS_X, aligned);
    clfft_read_pixels(own + PATCH_COLUMNS, row + after, RADIUS_X, aligned);
    UNROLL for (int x = 0; x < RADIUS_X; ++x) {
      if (is_first && !WRAP) held[y][x] = ZERO ? 0 : own[0];
      if (is_last && !WRAP) own[PATCH_COLUMNS + x] = ZERO ? 0 : own[PATCH_COLUMNS - 1];
    }
    UNROLL for (int x = 0; x < HELD_COLUMNS; ++x) held[y][x] = ZERO && found != wanted ? 0 : held[y][x];
  }
}

__kernel GROUP_OF(THREADS) void clfft_patches(IMAGES(in), IMAGES(out), BUFFER(weights)) {
  const uint group = get_group_id(0), item = (uint)get_local_id(0) % THREADS;
  const index top = ((index)(group / ACROSS % DOWN) * (THREADS / WIDE) + item / WIDE) * PATCH_ROWS;
  const index left = ((index)(group % ACROSS) * WIDE + item % WIDE) * PATCH_COLUMNS;
  if (top >= ROWS || left >= COLUMNS) return;
  const clfft_image in = IMAGE(in, group / ACROSS / DOWN), out = IMAGE(out, group / ACROSS / DOWN);

  real held[HELD_ROWS][HELD_COLUMNS];
  if ((size_t)in.pixels % 16 == 0)
    clfft_read_patch(held, in, top, left, true);
  else
    clfft_read_patch(held, in, top, left, false);

  VECTOR sums[PATCH_ROWS];
  UNROLL for (int y = 0; y < PATCH_ROWS; ++y) sums[y] = 0;
  UNROLL for (int tap = 0; tap < (2 * RADIUS_Y + 1) * (2 * RADIUS_X + 1); ++tap) {
    const int dy = tap / (2 * RADIUS_X + 1), dx = tap % (2 * RADIUS_X + 1);
    const real weight = WEIGHTED ? AT(real, weights)[tap] : 1;
    if (weight == 0) continue;  // Zero times a NaN would spread it.
    UNROLL for (int y = 0; y < PATCH_ROWS; ++y) sums[y] += weight * VECTOR_OF(held[y + dy] + dx);
  }

  __global real* row = out.pixels + clfft_offset_of(out, top, left);
  UNROLL for (int y = 0; y < PATCH_ROWS; ++y, row += out.row_stride) {
    if (ROWS % PATCH_ROWS != 0 && top + y >= ROWS) continue;
    if ((size_t)out.pixels % 16 == 0)
      *(__global VECTOR*)row = SCALE * sums[y];
    else
      STORE_VECTOR(SCALE * sums[y], 0, row);
  }
}
