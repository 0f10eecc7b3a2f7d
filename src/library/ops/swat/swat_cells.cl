// What both searches share. A job is one query against one bundle of WIDTH subjects, and each work-group is a worker
// that takes jobs, longest bundles first, until none is left. Its first job is the one of its own number, so no later
// one needs more scratch than that.
//
// Rows belong to the query and columns to the subject. Cells hold H - open, which both kinds of gap start from, and the
// matrix holds score + open to make up for it.
//
// Sequences are padded in front, with the letter PADDING. It scores 0 against itself and -open against a residue, so
// the padding's last row and column come out as the borders of the true table, and no loop needs a remainder.
#define PADDING LETTERS

#define SEARCH_PARAMETERS                                                                                       \
  BUFFER(queries), long query_count, long query_length, BUFFER(scores), long subject_count, BUFFER(matrix),     \
      long long_open, long long_extend, long amplitude, BUFFER(residues), BUFFER(first_steps), BUFFER(members), \
      long jobs, BUFFER(ledger), BUFFER(areas), long long_bias, long long_lift, long turn

// The ledger, at the start of the scratch.
#define NEXT_JOB AT(uint, ledger)
#define SPENT(turn) (AT(uint, ledger) + 1 + (turn) % 2)
#define QUERY_LENGTHS (AT(int, ledger) + 3)

// A job is one or more rounds over the subjects, each cut into tiles of some steps. Work is counted in the rows of a
// step that one work-item takes. A launch, or turn, ends when the workers have spent a SHARE each on average, so all
// stop together; and none spends more than two. A worker's place is kept at the start of its area for the next turn.
#define JOB x
#define ROUND y
#define STEP z
#define ALLOWANCE w
#define AREA (AT(char, ledger) + AT(long, areas)[get_group_id(0)])

static inline uint4 first_place(__global char* area, BUFFER(ledger), long turn) {
  if (get_group_id(0) == 0) *SPENT(turn + 1) = 0;
  uint4 place = turn == 0 ? (uint4)((uint)get_group_id(0), 0, 0, 0) : *(__global uint4*)area;
  place.ALLOWANCE = 2 * SHARE;
  return place;
}

// After a tile that ended before step `end`.
static inline uint4 next_place(uint4 place, int end, int steps, int rounds, uint work, __global char* area,
                               BUFFER(ledger), long turn) {
  place.STEP = end;
  if (end == steps) place.STEP = 0, place.ROUND += 1;
  if (place.ROUND == rounds) place.ROUND = 0, place.JOB = atomic_inc(NEXT_JOB);
  const bool all_spent = atomic_add(SPENT(turn), work) + (ulong)work >= get_num_groups(0) * (ulong)SHARE;
  place.ALLOWANCE = all_spent ? 0 : sub_sat(place.ALLOWANCE, work);
  return *(__global uint4*)area = place;
}

// The cell of a border after so many residues; padding counts as none or fewer.
#if GLOBAL
#define BORDER(type, length) (-open - clamp(length, (type)0, (type)1) * (open - extend) - max(length, (type)0) * extend)
#else
#define BORDER(type, length) (-open)
#endif

// Moves one column to the right. `left` and `e` are the row's, and `above` and `f` the column's.
#define CELL(type, above, f, score)              \
  {                                              \
    e = max(e - extend, left);                   \
    f = max(f - extend, above);                  \
    type h = max(max(diagonal + (score), f), e); \
    if (!GLOBAL) h = max(h, (type)0);            \
    best = max(best, h);                         \
    diagonal = above;                            \
    left = above = h - open;                     \
  }

// Takes the queries from `first` on through their bytes from `from` to `end`.
__kernel void measure_queries(BUFFER(queries), long query_count, long query_length, BUFFER(ledger), long workers,
                              long first, long from, long end) {
  const long query = first + get_global_id(0);
  if (query == 0) *NEXT_JOB = (uint)workers, *SPENT(0) = 0;
  if (query >= query_count) return;
  __global const uchar* const row = AT(uchar, queries) + query * query_length;
  int length = from == 0 ? 0 : QUERY_LENGTHS[query];
  while (length < end && row[length] < LETTERS) ++length;
  QUERY_LENGTHS[query] = length;
}
