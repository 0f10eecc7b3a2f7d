// One work-item takes a piece, a row at a time. Each 16 bytes of the row have a running remainder of their own, which
// is moved on by a row and added to the bytes below it. That leaves one row with the remainder of the whole piece.

#define BLOCKS (ROW_BYTES / 16)
#define TABLE_WORDS (8 * 256)

INLINE uint clfft_moved(__global const uint* tables, ulong word) {
  uint sum = 0;
#pragma unroll
  for (int digit = 0; digit < 8; ++digit) sum ^= tables[256 * digit + (word >> 8 * digit & 255)];
  return sum;
}

INLINE ulong2 clfft_moved_by_row(__global const uint* tables, ulong2 block) {
#if EXTRAS && defined(__PCLMUL__)
  // x86 multiplies polynomials of 64 bits. The products are not reduced, since they fit the block as they are.
  typedef long halves __attribute__((vector_size(16)));
  const halves factors = {FIRST_HALF_FACTOR, SECOND_HALF_FACTOR}, both = {(long)block.x, (long)block.y};
  const halves sum =
      __builtin_ia32_pclmulqdq128(both, factors, 0x00) ^ __builtin_ia32_pclmulqdq128(both, factors, 0x11);
  return (ulong2)(sum[0], sum[1]);
#else
  return (ulong2)(clfft_moved(tables, block.x), clfft_moved(tables, block.y));
#endif
}

KERNEL clfft_divide(PIECES CLFFT_USERDATA) {
  __global const uchar* const data = AT(const uchar, data);
  __global const uint *const by_row = AT(const uint, tables), *const by_word = by_row + TABLE_WORDS;
  const long number = get_global_id(0);
  if (number >= batch * pieces) return;
  const clfft_piece piece =
      clfft_piece_of(number, data_buffer, data_offset, bytes, distance, batch, piece_bytes, pieces);
  uint sum = 0;
  if (piece.rows > 0) {
    ulong2 sums[BLOCKS];
#pragma unroll
    for (int i = 0; i < BLOCKS; ++i)
      sums[i] = as_ulong2(clfft_first_sixteen(data, piece.first_row + 16 * i, piece.message CLFFT_PASS_USERDATA));
    for (long row = 1; row < piece.rows; ++row)
#pragma unroll
      for (int i = 0; i < BLOCKS; ++i)
        sums[i] = clfft_moved_by_row(by_row, sums[i]) ^
                  as_ulong2(clfft_sixteen(data, piece.first_row + row * ROW_BYTES + 16 * i CLFFT_PASS_USERDATA));
#pragma unroll
    for (int i = 0; i < BLOCKS; ++i) sum = clfft_moved(by_word, clfft_moved(by_word, sum ^ sums[i].x) ^ sums[i].y);
  }
  AT(uint, remainders)[number] = sum;
}
