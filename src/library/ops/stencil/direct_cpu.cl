// One work-item walks down a tile, and keeps the last PIECE_Y lines in a ring. It sums RUN vectors at a time, so that
// their additions overlap. A window too large for the ring is taken in pieces of PIECE_Y by PIECE_X weights.

#define PITCH ((TILE_COLUMNS + PIECE_X - 1 + LANES - 1) / LANES * LANES)
#define ONE_PIECE (TAPS_Y == PIECE_Y && TAPS_X == PIECE_X)

// The top line of the windows is line `top` of the ring. Meanwhile, memory gets the next rows of the images ready.
OUTLINE void clfft_add_piece(__local const real* ring, int top, __global const real* weights, int height, int width,
                             bool first, __local real* line, __global const real* next_in,
                             __global const real* next_out) {
  if (ONE_PIECE) height = PIECE_Y, width = PIECE_X, first = true;
  for (int x = 0; x < TILE_COLUMNS; x += RUN * LANES) {
    UNROLL for (int i = 0; i < RUN * LANES; i += 64 / sizeof(real)) {
      CLFFT_PREFETCH(next_in + x + i);
      CLFFT_PREFETCH(next_out + x + i);
    }
    lanes sums[RUN];
    UNROLL for (int i = 0; i < RUN; ++i) sums[i] = first ? (lanes)(0) : READ_LANES(line + x + i * LANES);
    for (int dy = 0; dy < height; ++dy) {
      __local const real* const pixels = ring + (uint)(top + dy) % PIECE_Y * PITCH + x;
      for (int dx = 0; dx < width; ++dx) {
        const real weight = WEIGHTED ? weights[(long)dy * TAPS_X + dx] : 1;
        if (weight == 0) continue;  // Zero times a NaN would spread it.
        UNROLL for (int i = 0; i < RUN; ++i) sums[i] += weight * READ_LANES(pixels + dx + i * LANES);
      }
    }
    UNROLL for (int i = 0; i < RUN; ++i) WRITE_LANES(line + x + i * LANES, sums[i]);
  }
}

__kernel GROUP_OF(1) void clfft_direct(IMAGES(in), IMAGES(out), BUFFER(weights) CLFFT_USERDATA) {
  __local real ring[PIECE_Y * PITCH] __attribute__((aligned(64)));
  __local real sums[ONE_PIECE ? 1 : TILE_ROWS][TILE_COLUMNS] __attribute__((aligned(64)));
  const uint group = get_group_id(0);
  const index top = group / ACROSS % DOWN * TILE_ROWS, left = group % ACROSS * TILE_COLUMNS;
  const clfft_image in = IMAGE(in, group / ACROSS / DOWN), out = IMAGE(out, group / ACROSS / DOWN);
  const int rows = min((index)TILE_ROWS, ROWS - top);

  for (index tap_y = 0; tap_y < TAPS_Y; tap_y += PIECE_Y) {
    for (index tap_x = 0; tap_x < TAPS_X; tap_x += PIECE_X) {
      const int height = min((index)PIECE_Y, TAPS_Y - tap_y), width = min((index)PIECE_X, TAPS_X - tap_x);
      for (int row = 1 - height; row < rows; ++row) {
        const int newest = row + height - 1;
        const index y = top + newest + tap_y - TAPS_Y / 2;
        clfft_read_line(&in, y, left + tap_x - TAPS_X / 2, TILE_COLUMNS + width - 1,
                        ring + newest % PIECE_Y * PITCH CLFFT_PASS_USERDATA);
        if (row < 0) continue;
        __local real* const line = sums[ONE_PIECE ? 0 : row];
        clfft_add_piece(ring, row, AT(real, weights) + (long)tap_y * TAPS_X + tap_x, height, width,
                        tap_y == 0 && tap_x == 0, line, in.pixels + clfft_offset_of(in, y + 1, left),
                        out.pixels + clfft_offset_of(out, top + row, left));
        if (tap_y + height == TAPS_Y && tap_x + width == TAPS_X)
          clfft_write_line(&out, top + row, left, TILE_COLUMNS, line CLFFT_PASS_USERDATA);
      }
    }
  }
}
