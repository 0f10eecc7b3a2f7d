// A work-group stages a tile with its halo, and each work-item sums the windows of RUN pixels of one column, which
// share all but a few of their reads. A window too large for that is taken in pieces of PIECE_Y by PIECE_X weights.

#define STAGED_COLUMNS (TILE_COLUMNS + PIECE_X - 1)
#define STAGED ((TILE_ROWS + PIECE_Y - 1) * STAGED_COLUMNS)
#define READS ((STAGED + THREADS - 1) / THREADS)
#define ROUNDS ((READS + IN_FLIGHT - 1) / IN_FLIGHT)
#define ROUND_READS ((READS + ROUNDS - 1) / ROUNDS)

INLINE void clfft_stage(clfft_image image, index top, index left, bool inner, __local real* staged CLFFT_USERDATA) {
  const uint item = (uint)get_local_id(0) % THREADS;
#pragma unroll 1
  for (uint round = 0; round < ROUNDS; ++round) {
    real held[ROUND_READS];
    UNROLL for (int k = 0; k < ROUND_READS; ++k) {
      const uint n = min(item + (round * ROUND_READS + k) * THREADS, (uint)(STAGED - 1));
      const index y = top + (index)(n / STAGED_COLUMNS), x = left + (index)(n % STAGED_COLUMNS);
      held[k] =
          inner ? clfft_inner_pixel(image, y, x CLFFT_PASS_USERDATA) : clfft_pixel(image, y, x CLFFT_PASS_USERDATA);
    }
    UNROLL for (int k = 0; k < ROUND_READS; ++k) {
      const uint n = item + (round * ROUND_READS + k) * THREADS;
      if (n < STAGED) staged[n] = held[k];
    }
  }
}

__kernel GROUP_OF(THREADS) void clfft_direct(IMAGES(in), IMAGES(out), BUFFER(weights) CLFFT_USERDATA) {
  __local real staged[STAGED];
  const uint group = get_group_id(0), item = (uint)get_local_id(0) % THREADS;
  const index top = group / ACROSS % DOWN * TILE_ROWS, left = group % ACROSS * TILE_COLUMNS;
  const clfft_image in = IMAGE(in, group / ACROSS / DOWN), out = IMAGE(out, group / ACROSS / DOWN);
  const int row = item / TILE_COLUMNS * RUN, column = item % TILE_COLUMNS;

  real sums[RUN];
  UNROLL for (int i = 0; i < RUN; ++i) sums[i] = 0;
  for (index tap_y = 0; tap_y < TAPS_Y; tap_y += PIECE_Y) {
    for (index tap_x = 0; tap_x < TAPS_X; tap_x += PIECE_X) {
      const index y = top + tap_y - TAPS_Y / 2, x = left + tap_x - TAPS_X / 2;
      if (TAPS_Y > PIECE_Y || TAPS_X > PIECE_X) barrier(CLK_LOCAL_MEM_FENCE);
      if (y >= 0 && x >= 0 && y + STAGED / STAGED_COLUMNS <= ROWS && x + STAGED_COLUMNS <= COLUMNS)
        clfft_stage(in, y, x, true, staged CLFFT_PASS_USERDATA);
      else
        clfft_stage(in, y, x, false, staged CLFFT_PASS_USERDATA);
      barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
      for (int dx = 0; dx < min((index)PIECE_X, TAPS_X - tap_x); ++dx) {
        real pixels[RUN + PIECE_Y - 1];
        UNROLL for (int i = 0; i < RUN + PIECE_Y - 1; ++i) pixels[i] = staged[(row + i) * STAGED_COLUMNS + column + dx];
        UNROLL for (int dy = 0; dy < PIECE_Y; ++dy) {
          if (TAPS_Y % PIECE_Y != 0 && tap_y + dy >= TAPS_Y) continue;
          const real weight = WEIGHTED ? AT(real, weights)[(long)(tap_y + dy) * TAPS_X + tap_x + dx] : 1;
          if (weight == 0) continue;  // Zero times a NaN would spread it.
          UNROLL for (int i = 0; i < RUN; ++i) sums[i] += weight * pixels[i + dy];
        }
      }
    }
  }

  UNROLL for (int i = 0; i < RUN; ++i) {
    if (top + row + i < ROWS && left + column < COLUMNS)
      clfft_put_pixel(out, top + row + i, left + column, SCALE * sums[i] CLFFT_PASS_USERDATA);
  }
}
