// Counts the solutions that a half turn leaves in place, and twice more those that the quarter turns do. The upper half
// of the board decides such a solution, so this is about the square root of the main search.

#define LAST (ORDER - 1)
#define HALF (ORDER / 2)

typedef struct {
  uint columns;
  ulong sums, differences;  // diagonals, by row + column and by column - row + LAST
} attacks;

// Places or lifts a queen and her opposite.
static inline void clfft_toggle(attacks* taken, int row, int column) {
  taken->columns ^= 1u << column | 1u << (LAST - column);
  taken->sums ^= 1ul << (row + column) | 1ul << (2 * LAST - row - column);
  taken->differences ^= 1ul << (LAST + column - row) | 1ul << (LAST + row - column);
}

static inline uint clfft_safe(const attacks* taken, int row) {
  return ~(taken->columns | taken->sums >> row | taken->differences >> (LAST - row)) & ((1u << ORDER) - 1);
}

static inline bool clfft_survives_quarter_turn(const uchar* columns) {
  for (int row = 0; row < HALF; ++row) {
    const int turned = columns[row];
    if ((turned < HALF ? columns[turned] : LAST - columns[LAST - turned]) != LAST - row) return false;
  }
  return true;
}

// The digits of a work-item's number are the columns of its first GIVEN_ROWS queens.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void search_turned(BUFFER(counts), long first) {
  // On a long diagonal or in the middle column, a queen would attack her opposite.
  attacks taken = {ORDER % 2 << HALF, 1ul << LAST, 1ul << LAST};
  uchar columns[HALF + 1];
  uint digits = first + get_global_id(0);
  for (int row = 0; row < GIVEN_ROWS; ++row, digits /= ORDER) {
    columns[row] = digits % ORDER;
    if ((clfft_safe(&taken, row) >> columns[row] & 1) == 0) return;
    clfft_toggle(&taken, row, columns[row]);
  }
  if (digits != 0) return;

  ulong found = 0;
  for (int row = GIVEN_ROWS, from = 0;;) {
    if (row == HALF) found += clfft_survives_quarter_turn(columns) ? 3 : 1;
    const uint untried = row == HALF ? 0 : clfft_safe(&taken, row) >> from << from;
    if (untried != 0) {
      columns[row] = 31 - clz(LOWEST(untried));
      clfft_toggle(&taken, row, columns[row]);
      ++row, from = 0;
    } else {
      if (--row < GIVEN_ROWS) break;
      clfft_toggle(&taken, row, columns[row]);
      from = columns[row] + 1;
    }
  }
  clfft_add(AT(ulong, counts) + SYMMETRIC, found);
}
