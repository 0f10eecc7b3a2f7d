// A team of work-items takes a piece, a row at a time. Each word of the row has a running remainder of its own, which
// is moved on by a row and added to the word below it. That leaves one row with the remainder of the whole piece.
//
// Digits have five bits, so that a table has one entry in each bank of local memory, and no look-ups conflict.

#define TEAM (ROW_BYTES / 16)
#define TEAMS (THREADS / TEAM)
#define ROW_WORDS (ROW_BYTES / 4)
#define TABLE_WORDS (7 * 32)

INLINE uint clfft_moved(__local const uint* tables, uint word) {
  uint sum = 0;
#pragma unroll
  for (int digit = 0; digit < 7; ++digit) {
    const uint offset = (digit == 0 ? word << 2 : word >> (5 * digit - 2)) & 4 * 31;  // in bytes, which saves a shift
    sum ^= *(__local const uint*)((__local const char*)(tables + 32 * digit) + offset);
  }
  return sum;
}

KERNEL clfft_divide(PIECES CLFFT_USERDATA) {
  __local uint by_row[TABLE_WORDS], by_word[TABLE_WORDS], last_rows[TEAMS][ROW_WORDS + 1];
  const uint id = get_local_id(0);
  for (uint i = id; i < TABLE_WORDS; i += THREADS) {
    by_row[i] = AT(const uint, tables)[i];
    by_word[i] = AT(const uint, tables)[TABLE_WORDS + i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  __global const uchar* const data = AT(const uchar, data);
  const long first = (long)get_group_id(0) * TEAMS, number = min(first + id / TEAM, batch * pieces - 1);
  const clfft_piece piece =
      clfft_piece_of(number, data_buffer, data_offset, bytes, distance, batch, piece_bytes, pieces);
  const int rows = number == first + id / TEAM ? piece.rows : 0;
  const long at = piece.first_row + id % TEAM * 16;
  uint4 sums = 0;
  if (rows > 0) sums = clfft_first_sixteen(data, at, piece.message CLFFT_PASS_USERDATA);
#pragma unroll 4
  for (int row = 1; row < rows; ++row)
    sums = clfft_sixteen(data, at + (long)row * ROW_BYTES CLFFT_PASS_USERDATA) ^
           (uint4)(clfft_moved(by_row, sums.x), clfft_moved(by_row, sums.y), clfft_moved(by_row, sums.z),
                   clfft_moved(by_row, sums.w));
  vstore4(sums, id % TEAM, last_rows[id / TEAM]);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (id < TEAMS && first + id < batch * pieces) {
    uint sum = 0;
#pragma unroll 1
    for (int i = 0; i < ROW_WORDS; ++i) sum = clfft_moved(by_word, sum ^ last_rows[id][i]);
    AT(uint, remainders)[first + id] = sum;
  }
}
