// For elements that are not whole words, whose rows start anywhere. Each line of a tile is a run of bytes. One of A is
// read as the aligned words that cover it, and shifted into place. One of B is cut early enough to be whole sectors,
// for which the tile holds SKEW - 1 more rows, and each of its words is gathered from local memory.

#define SECTOR 32
#define HELD_ROWS (TILE_ROWS + SKEW - 1)
#define LINE_WORDS (TILE_ROWS * WORDS / 4)
#define TURNS(lines) (((lines) * LINE_WORDS + THREADS - 1) / THREADS)

// An odd pitch, and one word more every 32 rows, since neighbouring words of B can be four rows apart.
#define STAGED_ROW(row) ((row) * (LINE_WORDS | 1) + (WORDS == 1 ? (row) / 32 : 0))
#define STAGED_BYTE(row, i) ((__local uchar*)staged)[4 * STAGED_ROW(row) + (i)]
#define GATHERED(column, i) STAGED_BYTE((i) / WORDS, (column) * WORDS + (i) % WORDS)

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void KERNEL(BUFFER(a), BUFFER(b)) {
  __local uint staged[STAGED_ROW(HELD_ROWS)];
  const uint item = (uint)get_local_id(0) % THREADS;
  const uint2 tile = TILE;
  const long top = (long)tile.x * TILE_ROWS - (SKEW - 1), left = (long)tile.y * TILE_COLUMNS;
  __global const uchar* const from = AT(uchar, a) + FIRST_MATRIX * A_DISTANCE + top * A_LEADING + left * WORDS;
  __global uchar* const to = AT(uchar, b) + FIRST_MATRIX * B_DISTANCE + left * B_LEADING + top * WORDS;
  const uint from_phase = (size_t)from, to_phase = (size_t)to + (SKEW - 1) * WORDS;
  const bool inner = top > 0 && top + HELD_ROWS < ROWS && left + TILE_COLUMNS <= COLUMNS;
  const uint columns = min((long)TILE_COLUMNS, COLUMNS - left);

  if (inner) {
    uint held[TURNS(HELD_ROWS)];
    UNROLL for (int k = 0; k < TURNS(HELD_ROWS); ++k) {
      const uint n = item + k * THREADS, row = min(n / LINE_WORDS, (uint)(HELD_ROWS - 1));
      const uint phase = (from_phase + row * (uint)A_LEADING) % 4;
      __global const uint* const words_of_a = (__global const uint*)(from + row * A_LEADING - phase) + n % LINE_WORDS;
#ifdef __ENDIAN_LITTLE__
      held[k] = upsample(words_of_a[1], words_of_a[0]) >> 8 * phase;
#else
      held[k] = upsample(words_of_a[0], words_of_a[1]) >> (32 - 8 * phase);
#endif
    }
    UNROLL for (int k = 0; k < TURNS(HELD_ROWS); ++k) {
      const uint n = item + k * THREADS;
      if (n / LINE_WORDS < HELD_ROWS) staged[STAGED_ROW(n / LINE_WORDS) + n % LINE_WORDS] = held[k];
    }
  } else {
#pragma unroll 8
    for (uint n = item; n < HELD_ROWS * 4 * LINE_WORDS; n += THREADS) {
      const uint row = n / (4 * LINE_WORDS), i = n % (4 * LINE_WORDS);
      STAGED_BYTE(row, i) = (ulong)(top + row) < ROWS && i < columns * WORDS ? from[row * A_LEADING + i] : 0;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#define FIRST_BYTE(column) ((SKEW - 1) * WORDS - (to_phase + (column) * (uint)B_LEADING) % SECTOR)
  if (inner) {
    UNROLL for (int k = 0; k < TURNS(TILE_COLUMNS); ++k) {
      const uint n = item + k * THREADS, column = n / LINE_WORDS, i = FIRST_BYTE(column) + n % LINE_WORDS * 4;
      if (column < TILE_COLUMNS)
        *(__global uint*)(to + column * B_LEADING + i) = as_uint(
            (uchar4)(GATHERED(column, i), GATHERED(column, i + 1), GATHERED(column, i + 2), GATHERED(column, i + 3)));
    }
  } else {
    for (uint n = item; n < columns * 4 * LINE_WORDS; n += THREADS) {
      const uint column = n / (4 * LINE_WORDS), i = FIRST_BYTE(column) + n % (4 * LINE_WORDS);
      if ((ulong)(top + i / WORDS) < ROWS) to[column * B_LEADING + i] = GATHERED(column, i);
    }
  }
}
