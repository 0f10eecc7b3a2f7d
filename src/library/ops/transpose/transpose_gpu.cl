// A work-group reads a tile along the rows of A, and writes it along the rows of B. It lies in local memory in between,
// at an odd pitch, so that neither direction has bank conflicts.
//
// Where the rows of B start anywhere, each is cut up to SKEW - 1 words early, so that no two groups write one sector.
// The tile then holds that many more rows of A.

#define STAGED_ROWS (TILE_ROWS + SKEW - 1)
#define PITCH ((TILE_COLUMNS | 1) * WORDS)
#define A_LINE (TILE_COLUMNS * WORDS)
#define B_LINE (TILE_ROWS * WORDS)
#define READS ((MATRICES * STAGED_ROWS * A_LINE + THREADS - 1) / THREADS)
#define WRITES ((MATRICES * TILE_COLUMNS * B_LINE + THREADS - 1) / THREADS)

// Of the k-th word of a work-item, in lines of that length. Mostly, all its words have one place in their lines.
#define LINE(k, length) (THREADS % length == 0 ? item / length + k * (THREADS / length) : (item + k * THREADS) / length)
#define PLACE(k, length) (THREADS % length == 0 ? item % length : (item + k * THREADS) % length)

#define BITS (8 * (int)sizeof(word) / PACK)
#ifdef __ENDIAN_LITTLE__
#define SHIFT(lane) ((lane) * BITS)
#else
#define SHIFT(lane) ((PACK - 1 - (lane)) * BITS)
#endif

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void KERNEL(BUFFER(a), BUFFER(b) CLFFT_USERDATA) {
  __local word staged[SIDES][PACK][MATRICES * STAGED_ROWS * PITCH];
  const uint item = (uint)get_local_id(0) % THREADS, first = FIRST_MATRIX;
  const uint matrices = min((uint)MATRICES, BATCH - first);
  const uint2 tile = TILE;

  UNROLL for (int side = 0; side < SIDES; ++side) {
    const uint2 corner = CORNER(tile, side);
    const uint top = corner.x * TILE_ROWS, left = corner.y * TILE_COLUMNS;
    const long origin = first * A_DISTANCE + ((long)top - (SKEW - 1)) * PACK * A_LEADING + (long)left * WORDS;
    word held[READS][PACK];
    UNROLL for (int k = 0; k < READS; ++k) {
      const uint line = LINE(k, A_LINE), place = PLACE(k, A_LINE);
      const uint matrix = MATRICES > 1 ? line / STAGED_ROWS : 0, row = line - matrix * STAGED_ROWS;
      const bool inside =
          line < matrices * STAGED_ROWS && top + row - (SKEW - 1) < ROWS && left + place / WORDS < COLUMNS;
      UNROLL for (int p = 0; p < PACK; ++p) {
        const long at = origin + matrix * A_DISTANCE + (row * PACK + p) * A_LEADING + place;
        held[k][p] = 0;
        if (inside) held[k][p] = CLFFT_LOAD(AT(word, a), at);
      }
    }
    UNROLL for (int k = 0; k < READS; ++k) {
      const uint line = LINE(k, A_LINE), place = PLACE(k, A_LINE);
      if (line < MATRICES * STAGED_ROWS)
        UNROLL for (int p = 0; p < PACK; ++p) staged[side][p][line * PITCH + place] = held[k][p];
    }
  }
  barrier(SIDES == 2 ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);

  UNROLL for (int side = 0; side < SIDES; ++side) {
    const uint2 corner = CORNER(tile, side);
    const uint top = corner.x * TILE_ROWS, left = corner.y * TILE_COLUMNS;
    const long origin = first * B_DISTANCE + (long)left * PACK * B_LEADING + (long)top * WORDS;
    UNROLL for (int k = 0; k < WRITES; ++k) {
      const uint line = LINE(k, B_LINE), place = PLACE(k, B_LINE);
      const uint matrix = MATRICES > 1 ? line / TILE_COLUMNS : 0, column = line - matrix * TILE_COLUMNS;
      const long start = origin + matrix * B_DISTANCE + column * PACK * B_LEADING;
      const uint early = (uint)(b_offset / sizeof(word) + start) % SKEW;
      const uint row = place / WORDS + (SKEW - 1) - early;
      const uint from = (matrix * STAGED_ROWS + row) * PITCH + column * WORDS + place % WORDS;
      if (line < matrices * TILE_COLUMNS && top + row - (SKEW - 1) < ROWS && left + column < COLUMNS) {
#if PACK == 1
        CLFFT_STORE(AT(word, b), start + place - early, staged[side][0][from]);
#else
        word cell[PACK];
        UNROLL for (int p = 0; p < PACK; ++p) cell[p] = staged[side][p][from];
        UNROLL for (int q = 0; q < PACK; ++q) {
          word turned = 0;
          UNROLL for (int p = 0; p < PACK; ++p) turned |= (cell[p] >> SHIFT(q) & (((word)1 << BITS) - 1)) << SHIFT(p);
          AT(word, b)[start + q * B_LEADING + place] = turned;
        }
#endif
      }
    }
  }
}
