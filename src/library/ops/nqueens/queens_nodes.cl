// What both searches share. A node is a row that waits for its queen. Squares are the bits from FIRST_SQUARE_BIT up.
typedef uint4 node;
#define COLUMNS x  // those still open, and in the low bits how many
#define RISING y   // the squares that the queens above attack along one diagonal,
#define FALLING z  // and along the other
#define UNTRIED w  // the safe squares that the search has yet to take

#define LOW_BITS ((1u << FIRST_SQUARE_BIT) - 1)
#define LOWEST(bits) ((bits) & -(bits))

// The words of a frame. Its rows are named by how many are open from there on.
#define WEIGHT(frame) (frame)[0]
#define OPEN_COLUMNS(frame) (frame)[1]
#define ROW(frame, open) (frame)[1 + (open)]

// The next open row, after a queen on `square`. A shift reads only the low bits of `row`, which hold the distance.
static inline node clfft_child(node parent, uint square, uint row) {
  const uint columns = parent.COLUMNS - square - 1;
  const uint rising = (parent.RISING | square) << row, falling = (parent.FALLING | square) >> row;
  return (node)(columns, rising, falling, columns & row & ~LOW_BITS & ~(rising | falling));
}

// A candidate's digits are a frame and, for each of the first rows, one of the open columns. Each digit is turned by
// those before it, so that all long ranges of candidates hold about the same work. One that is under attack gives a
// node with nothing to try.
static inline node clfft_root(__global const uint* frames, ulong candidate, __global const uint** frame) {
  uint turn = candidate % FRAMES;
  candidate /= FRAMES;
  *frame = frames + turn * FRAME_WORDS;
  node root = clfft_child((node)(OPEN_COLUMNS(*frame) + OPEN_ROWS + 1, 0, 0, 0), 0, ROW(*frame, OPEN_ROWS));
#pragma unroll
  for (uint open = OPEN_ROWS; open > SEARCHED_ROWS; --open) {
    turn += candidate % open;
    candidate /= open;
    uint columns = root.COLUMNS & ~LOW_BITS;
    for (uint skipped = turn % open; skipped > 0; --skipped) columns &= columns - 1;
    if ((LOWEST(columns) & root.UNTRIED) == 0) return (node)(0);
    root = clfft_child(root, LOWEST(columns), ROW(*frame, open - 1));
  }
  return root;
}

// A launch draws `count` candidates from `first` on. The last two are for a GPU.
#define SEARCH_PARAMETERS \
  BUFFER(frames), BUFFER(counts), BUFFER(drawn), long first, long count, long resumes, long patience

// The caller's counts.
#define TOTAL 0
#define UNIQUE 1
#define SYMMETRIC 2

// Atomics of 64 bits are an extension, so the carry is passed by hand.
static inline void clfft_add(__global ulong* count, ulong amount) {
  if (amount == 0) return;
#ifdef __ENDIAN_LITTLE__
  __global uint *low = (__global uint*)count, *high = low + 1;
#else
  __global uint *high = (__global uint*)count, *low = high + 1;
#endif
  const uint carry = (atomic_add(low, (uint)amount) + amount) >> 32;
  if (carry != 0) atomic_add(high, carry);
}

// Before and after each search. By Burnside's lemma, the classes are the mean number of solutions that a symmetry
// leaves in place. Reflections leave none but the lone queen, whom rounding up accounts for.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void tally(BUFFER(counts), BUFFER(drawn), long clear) {
  __global ulong* counts = AT(ulong, counts);
  if (clear) counts[TOTAL] = counts[SYMMETRIC] = 0;
  counts[UNIQUE] = (counts[TOTAL] + counts[SYMMETRIC] + 7) / 8;
  *AT(uint, drawn) = 0;
}
