// A worker is one work-item, and each lane of its vectors has a subject. A job is tried in 16 bits where no cell can
// fall below their range. Cells rise by `amplitude` at most, so one passes the ceiling before any overflows, and then
// a second round does the job again in 32.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void search(SEARCH_PARAMETERS) {
  const int open = (int)long_open, extend = (int)long_extend;
  // The scratch itself is only aligned to 16 bytes.
  __global int* const scores = (__global int*)(AREA + sizeof(uint4));
  __global char* rows = (__global char*)(scores + WIDTH);
  rows += -(uintptr_t)rows % sizeof(int16);

  for (uint4 place = first_place(AREA, ledger_buffer, ledger_offset, turn); place.JOB < jobs && place.ALLOWANCE > 0;) {
    const long bundle = place.JOB / query_count, query = place.JOB % query_count;
    const long first_step = AT(long, first_steps)[bundle];
    const int steps = (int)(AT(long, first_steps)[bundle + 1] - first_step);
    const int length = QUERY_LENGTHS[query], step_work = length + OVERHEAD;
    const int from = place.STEP, end = min(from + 1 + SHARE / 32 / step_work, steps);
    __global const int* const members = AT(int, members) + bundle * 2 * WIDTH;
    const int16 leads = (int16)(vload16(0, members).odd, vload16(1, members).odd);
#define TILE                                                                                                          \
  AT(uchar, queries) + query *query_length, length, AT(uchar, residues) + (first_step + from) * 4 * WIDTH, from, end, \
      leads, AT(int, matrix), open, extend

    const long depth = 4 * long_open + amplitude + (GLOBAL ? (length + 4L * steps + 1) * extend : 0);
    const bool held = place.ROUND > 0 || depth > SHRT_MAX
                          ? sweep_int(TILE, INT_MAX, (__global int16*)rows, scores)
                          : sweep_short(TILE, SHRT_MAX - amplitude, (__global short16*)rows, scores);
    for (int lane = 0; held && end == steps && lane < WIDTH && members[2 * lane] >= 0; ++lane)
      AT(int, scores)[query * subject_count + members[2 * lane]] = scores[lane];
    place = next_place(place, held ? end : steps, steps, held ? place.ROUND + 1 : 2, (end - from) * step_work, AREA,
                       ledger_buffer, ledger_offset, turn);
  }
}
