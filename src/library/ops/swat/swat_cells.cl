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
      long jobs, BUFFER(ledger), BUFFER(areas)

// The ledger, at the start of the scratch.
#define NEXT_JOB AT(uint, ledger)
#define QUERY_LENGTHS (AT(int, ledger) + 1)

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

__kernel void measure_queries(BUFFER(queries), long query_count, long query_length, BUFFER(ledger), long workers) {
  const long query = get_global_id(0);
  if (query == 0) *NEXT_JOB = (uint)workers;
  if (query >= query_count) return;
  __global const uchar* const row = AT(uchar, queries) + query * query_length;
  int length = 0;
  while (length < query_length && row[length] < LETTERS) ++length;
  QUERY_LENGTHS[query] = length;
}
