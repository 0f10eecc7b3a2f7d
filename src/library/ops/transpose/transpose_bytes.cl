// For elements of an odd size, whose rows start anywhere. Each line of a tile is a run of bytes, and moves as the
// aligned words that cover it. So a line of A keeps its misalignment in local memory, and a word of B is gathered
// there.

#define LINE_WORDS (TILE_ROWS * WORDS / 4 + 1)
#define TURNS ((TILE_ROWS * LINE_WORDS + THREADS - 1) / THREADS)

// An odd pitch, and one word more every 32 rows, since neighbouring words of B can be four rows apart.
#define STAGED_ROW(row) ((row) * (LINE_WORDS | 1) + (row) / 32)

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void KERNEL(BUFFER(a), BUFFER(b)) {
  __local uint staged[STAGED_ROW(TILE_ROWS)];
  const uint item = (uint)get_local_id(0) % THREADS;
  const uint2 tile = TILE;
  const uint top = tile.x * TILE_ROWS, left = tile.y * TILE_COLUMNS;
  const uint rows = min((uint)TILE_ROWS, ROWS - top), columns = min((uint)TILE_COLUMNS, COLUMNS - left);
  __global const uchar* const from = AT(uchar, a) + FIRST_MATRIX * A_DISTANCE + top * A_LEADING + (long)left * WORDS;
  __global uchar* const to = AT(uchar, b) + FIRST_MATRIX * B_DISTANCE + left * B_LEADING + (long)top * WORDS;
  const uint from_phase = (size_t)from, to_phase = (size_t)to;

  // Only the matrix's very first and last words could reach outside the buffer.
  const bool at_an_end = (top == 0 && left == 0) || (top + rows == ROWS && left + TILE_COLUMNS + 3 > COLUMNS);
  uint held[TURNS];
  UNROLL for (int k = 0; k < TURNS; ++k) {
    const uint row = (item + k * THREADS) / LINE_WORDS, word_in_line = (item + k * THREADS) % LINE_WORDS;
    const int first = 4 * word_in_line - (from_phase + row * (uint)A_LEADING) % 4;
    const bool inside = row < rows && first < (int)columns * WORDS;
    held[k] = inside && !at_an_end ? *(__global const uint*)(from + row * A_LEADING + first) : 0;
  }
  UNROLL for (int k = 0; k < TURNS; ++k) {
    const uint row = (item + k * THREADS) / LINE_WORDS, word_in_line = (item + k * THREADS) % LINE_WORDS;
    if (row < TILE_ROWS && !at_an_end) staged[STAGED_ROW(row) + word_in_line] = held[k];
  }
#define STAGED_BYTE(row, i) \
  ((__local uchar*)staged)[4 * STAGED_ROW(row) + (from_phase + (row) * (uint)A_LEADING) % 4 + (i)]
  for (uint n = item; at_an_end && n < rows * columns * WORDS; n += THREADS) {
    const uint row = n / (columns * WORDS), i = n % (columns * WORDS);
    STAGED_BYTE(row, i) = from[row * A_LEADING + i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#define GATHERED(column, i) STAGED_BYTE((uint)(i) / WORDS, (column) * WORDS + (uint)(i) % WORDS)
  const int length = rows * WORDS;
  UNROLL for (int k = 0; k < TURNS; ++k) {
    const uint column = (item + k * THREADS) / (LINE_WORDS - 1), word_in_line = (item + k * THREADS) % (LINE_WORDS - 1);
    const int first = 4 * word_in_line + (0 - to_phase - column * (uint)B_LEADING) % 4;
    if (column < columns && first + 4 <= length)
      *(__global uint*)(to + column * B_LEADING + first) =
          as_uint((uchar4)(GATHERED(column, first), GATHERED(column, first + 1), GATHERED(column, first + 2),
                           GATHERED(column, first + 3)));
  }
  // What lies before a line's first whole word, and after its last.
  for (uint n = item; n < 6 * columns; n += THREADS) {
    const uint column = n / 6;
    const int head = min((int)((0 - to_phase - column * (uint)B_LEADING) % 4), length), j = n % 6;
    const int i = j < 3 ? j : length - (length - head) % 4 + j - 3;
    if (i < (j < 3 ? head : length)) to[column * B_LEADING + i] = GATHERED(column, i);
  }
}
