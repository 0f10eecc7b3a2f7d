// One work-item turns a tile into a buffer, and then copies that out. So both matrices are visited in long runs, and
// no cache line is needed twice, however badly their strides suit the cache.

#define PITCH (TILE_ROWS * WORDS + (TILE_ROWS >= 4 * BLOCK ? BLOCK : 0))

#if BLOCK > 1
// A vector at any address. Compilers may take vload apart into its elements, which for bytes is ruinous.
typedef struct __attribute__((packed, may_alias)) {
  words value;
} clfft_unaligned;
#define WORDS_AT(space, p) (((space clfft_unaligned*)(p))->value)

// A riffle of the two halves rotates the bits of an element's index by one; half way round is the transpose.
static inline void clfft_turn_block(__global const word* from, __local word* to) {
  words rows[BLOCK], riffled[BLOCK];
  UNROLL for (int i = 0; i < BLOCK; ++i) {
    rows[i] = WORDS_AT(__global, from + i * A_LEADING);
    CLFFT_PREFETCH(from + (i + BLOCK) * A_LEADING);
  }
  UNROLL for (int turned = 1; turned < BLOCK; turned *= 2) {
    UNROLL for (int i = 0; i < BLOCK / 2; ++i) {
      riffled[2 * i].even = rows[i].lo, riffled[2 * i].odd = rows[i + BLOCK / 2].lo;
      riffled[2 * i + 1].even = rows[i].hi, riffled[2 * i + 1].odd = rows[i + BLOCK / 2].hi;
    }
    UNROLL for (int i = 0; i < BLOCK; ++i) rows[i] = riffled[i];
  }
  UNROLL for (int i = 0; i < BLOCK; ++i) WORDS_AT(__local, to + i * PITCH) = rows[i];
}
#endif

OUTLINE void clfft_read_tile(__global word* a, long origin, int rows, int columns,
                             __local word* staged CLFFT_USERDATA) {
  int block_rows = 0, block_columns = 0;
#if BLOCK > 1
  block_rows = rows - rows % BLOCK, block_columns = columns - columns % BLOCK;
  for (int row = 0; row < block_rows; row += BLOCK)
    for (int column = 0; column < block_columns; column += BLOCK)
      clfft_turn_block(a + origin + row * A_LEADING + column, staged + column * PITCH + row);
#endif
  for (int row = 0; row < rows; ++row)
    for (int column = row < block_rows ? block_columns : 0; column < columns; ++column)
      UNROLL for (int w = 0; w < WORDS; ++w) staged[column * PITCH + row * WORDS + w] =
          CLFFT_LOAD(a, origin + row * A_LEADING + column * WORDS + w);
}

OUTLINE void clfft_write_tile(__global word* b, long origin, int rows, int columns,
                              __local const word* staged CLFFT_USERDATA) {
  for (int column = 0; column < columns; ++column, origin += B_LEADING, staged += PITCH) {
    int w = 0;
#if BLOCK > 1
    for (; w + BLOCK <= rows; w += BLOCK) {
      WORDS_AT(__global, b + origin + w) = WORDS_AT(__local, staged + w);
      CLFFT_PREFETCH(b + origin + 4 * B_LEADING + w);
    }
#endif
    for (; w < rows * WORDS; ++w) CLFFT_STORE(b, origin + w, staged[w]);
  }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void KERNEL(BUFFER(a), BUFFER(b) CLFFT_USERDATA) {
  __local word staged[SIDES][TILE_COLUMNS * PITCH] __attribute__((aligned(64)));
  const uint2 tile = TILE;
  for (long matrix = FIRST_MATRIX; matrix < min(FIRST_MATRIX + MATRICES, (uint)BATCH); ++matrix) {
    UNROLL for (int step = 0; step < 2 * SIDES; ++step) {
      const int side = step % SIDES;
      const uint2 corner = CORNER(tile, side);
      const long top = corner.x * TILE_ROWS, left = corner.y * TILE_COLUMNS;
      const int rows = min((long)TILE_ROWS, ROWS - top), columns = min((long)TILE_COLUMNS, COLUMNS - left);
      if (step < SIDES)
        clfft_read_tile(AT(word, a), matrix * A_DISTANCE + top * A_LEADING + left * WORDS, rows, columns,
                        staged[side] CLFFT_PASS_USERDATA);
      else
        clfft_write_tile(AT(word, b), matrix * B_DISTANCE + left * B_LEADING + top * WORDS, rows, columns,
                         staged[side] CLFFT_PASS_USERDATA);
    }
  }
}
