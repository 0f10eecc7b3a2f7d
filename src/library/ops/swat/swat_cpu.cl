// A worker is one work-item, and each lane of its vectors has a subject. A job is tried in 16 bits where no cell can
// fall below their range. Cells rise by `amplitude` at most, so one passes the ceiling before any overflows, and then
// the job is done again in 32.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void search(SEARCH_PARAMETERS) {
  const int open = (int)long_open, extend = (int)long_extend;
  // The scratch itself is only aligned to 16 bytes.
  __global char* rows = AT(char, ledger) + AT(long, areas)[get_group_id(0)];
  rows += -(uintptr_t)rows % sizeof(int16);

  for (uint job = get_group_id(0); job < jobs; job = atomic_inc(NEXT_JOB)) {
    const long bundle = job / query_count, query = job % query_count;
    const long first_step = AT(long, first_steps)[bundle];
    const int steps = (int)(AT(long, first_steps)[bundle + 1] - first_step);
    const int length = QUERY_LENGTHS[query];
    __global const int* const members = AT(int, members) + bundle * 2 * WIDTH;
    const int16 leads = (int16)(vload16(0, members).odd, vload16(1, members).odd);
#define JOB                                                                                                     \
  AT(uchar, queries) + query *query_length, length, AT(uchar, residues) + first_step * 4 * WIDTH, steps, leads, \
      AT(int, matrix), open, extend

    const long depth = 4 * long_open + amplitude + (GLOBAL ? (length + 4L * steps + 1) * extend : 0);
    int16 result;
    if (depth > SHRT_MAX || !sweep_short(JOB, SHRT_MAX - amplitude, (__global short16*)rows, &result))
      sweep_int(JOB, INT_MAX, (__global int16*)rows, &result);

    int scores[WIDTH];
    vstore16(result, 0, scores);
    for (int lane = 0; lane < WIDTH && members[2 * lane] >= 0; ++lane)
      AT(int, scores)[query * subject_count + members[2 * lane]] = scores[lane];
  }
}
