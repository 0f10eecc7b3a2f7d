// What the checksums of all devices share. polynomials.hpp says how a word stands for a polynomial.
//
// The remainder of a message is the sum of those of its pieces, each multiplied by x to the number of bits after it.
// Zeros before a message do not change its remainder. So a message's *body*, which ends at the last address that is a
// multiple of 16, is cut into pieces from its end, and those into rows. Every load is then aligned, and only the first
// row can be short. The few bytes after the body are taken last, one by one.

#define INLINE static inline __attribute__((always_inline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define MESSAGES BUFFER(data), long bytes, long distance, long batch
#define PIECES MESSAGES, long piece_bytes, long pieces, BUFFER(tables), BUFFER(remainders)

INLINE long clfft_body_end(__global const uchar* data, long start, long bytes) {
  return CLFFT_PRE ? start + bytes : max(start, start + bytes - (long)((size_t)(data + start + bytes) % 16));
}

// Offsets into the data. The first row may begin before the message does.
typedef struct {
  long message, first_row, rows;
} clfft_piece;

// Each message's pieces are numbered from its end.
INLINE clfft_piece clfft_piece_of(long number, MESSAGES, long piece_bytes, long pieces) {
  const long start = number / pieces * distance;
  const long end = clfft_body_end(AT(const uchar, data), start, bytes) - number % pieces * piece_bytes;
  const long rows = (clamp(end - start, 0L, piece_bytes) + ROW_BYTES - 1) / ROW_BYTES;
  const clfft_piece piece = {start, end - rows * ROW_BYTES, rows};
  return piece;
}

// Sixteen bytes, with zeros for those before `start`.
INLINE uint4 clfft_gather(__global const uchar* data, long at, long start CLFFT_USERDATA) {
  uint words[4] = {0, 0, 0, 0};
#pragma unroll
  for (int i = 0; i < 16; ++i)
    if (at + i >= start) words[i / 4] |= (uint)CLFFT_LOAD(data, at + i) << i % 4 * 8;
  return (uint4)(words[0], words[1], words[2], words[3]);
}

INLINE uint4 clfft_sixteen(__global const uchar* data, long at CLFFT_USERDATA) {
  return CLFFT_PRE ? clfft_gather(data, at, at CLFFT_PASS_USERDATA) : *(__global const uint4*)(data + at);
}

INLINE uint4 clfft_first_sixteen(__global const uchar* data, long at, long start CLFFT_USERDATA) {
  if (!CLFFT_PRE && at >= start) return clfft_sixteen(data, at CLFFT_PASS_USERDATA);
  return clfft_gather(data, at, start CLFFT_PASS_USERDATA);
}

INLINE uint clfft_times_x(uint a) { return (a >> 1) ^ (-(a & 1) & POLYNOMIAL); }

INLINE uint clfft_product(uint a, uint b) {
  uint sum = 0;
#pragma unroll
  for (int bit = 31; bit >= 0; --bit, b = clfft_times_x(b)) sum ^= -(a >> bit & 1) & b;
  return sum;
}

// The remainder of `count` pieces, the last one first. `factor` is x to the bits of one.
INLINE uint clfft_joined(__global const uint* remainders, int count, uint factor) {
  uint sum = remainders[count - 1];
#pragma unroll 1
  for (int i = count - 2; i >= 0; --i) sum = clfft_product(sum, factor) ^ remainders[i];
  return sum;
}

// Makes one piece of each FAN.
KERNEL clfft_join(BUFFER(remainders), long batch, long pieces, long factor, BUFFER(joined)) {
  const long id = get_global_id(0), fewer = (pieces + FAN - 1) / FAN, first = id % fewer * FAN;
  if (id >= batch * fewer) return;
  AT(uint, joined)
  [id] = clfft_joined(AT(const uint, remainders) + id / fewer * pieces + first, min(pieces - first, (long)FAN), factor);
}

// The register's first value comes before the whole message, so it is multiplied by `whole_factor`, x to all its bits.
KERNEL clfft_finish(MESSAGES, BUFFER(remainders), long pieces, long factor, long whole_factor, long continued,
                    BUFFER(checksums)) {
  const long id = get_global_id(0), start = id * distance;
  if (id >= batch) return;
  uint sum = clfft_joined(AT(const uint, remainders) + id * pieces, pieces, factor);
  for (long at = clfft_body_end(AT(const uchar, data), start, bytes); at < start + bytes; ++at) {
    sum ^= AT(const uchar, data)[at];
    for (int bit = 0; bit < 8; ++bit) sum = clfft_times_x(sum);
  }
  const uint before = continued ? AT(uint, checksums)[id] : 0;
  AT(uint, checksums)[id] = ~(sum ^ clfft_product(~before, whole_factor));
}
