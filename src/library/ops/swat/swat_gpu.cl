// A team of LANES work-items takes one subject. Each holds ROWS rows in registers, and runs one step of four columns
// behind the lane above, whose lowest row it gets through local memory. So a round covers a band of the query, and the
// band's lowest row waits in the worker's scratch for the next round.
#define THREADS (WIDTH * LANES)
#define QUADS (ROWS / 4)
#define BAND (LANES * ROWS)

#define ROW(r, part)                     \
  {                                      \
    int left = lefts[r], e = es[r];      \
    int diagonal = corner;               \
    corner = left;                       \
    CELL(int, above.x, f.x, first.part)  \
    CELL(int, above.y, f.y, second.part) \
    CELL(int, above.z, f.z, third.part)  \
    CELL(int, above.w, f.w, fourth.part) \
    lefts[r] = left, es[r] = e;          \
  }

#define TILE_AT(given)                                                                      \
  const uint4 place = given;                                                                \
  const long bundle = place.JOB / (uint)query_count, query = place.JOB % (uint)query_count; \
  const long first_step = AT(long, first_steps)[bundle];                                    \
  const int steps = (int)(AT(long, first_steps)[bundle + 1] - first_step);                  \
  const int from = place.STEP, end = min(from + TILE_STEPS, steps);                         \
  const int2 member = AT(int2, members)[bundle * WIDTH + team];                             \
  const int length = QUERY_LENGTHS[query], rounds = max(1, (length + BAND - 1) / BAND);     \
  const int top = length - (rounds - (int)place.ROUND) * BAND

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void search(SEARCH_PARAMETERS) {
  // The band's scores against each letter. A team's lanes read different banks, whichever letters they are at.
  __local int4 profile[LETTERS + 1][QUADS][LANES];
  __local int4 passed_cells[2][THREADS], passed_gaps[2][THREADS];
  __local int bests[THREADS];
  __local uint4 upcoming;
  const int id = get_local_id(0), team = id / LANES, lane = id % LANES;
  const int open = (int)long_open, extend = (int)long_extend;
  // A work-item's registers between tiles: a cell and its E for each row, then its corner and its best.
  __global int2* const kept = (__global int2*)(AREA + HEADER_BYTES) + id;
  // Two vectors for each step: the cells, and their F.
  __global int4* const edge = (__global int4*)(AREA + HEADER_BYTES + KEPT_BYTES) + 2 * team;

  if (id == 0) upcoming = first_place(AREA, ledger_buffer, ledger_offset, turn);
  barrier(CLK_LOCAL_MEM_FENCE);
  while (upcoming.JOB < jobs && upcoming.ALLOWANCE > 0) {
    TILE_AT(upcoming);
    __global const uchar* const letters = AT(uchar, queries) + query * query_length;
    __global const uint* const subject = AT(uint, residues) + first_step * WIDTH + team;

    // A gap that starts as the border's cell can never beat it, so it serves for minus infinity.
    for (long step = from + lane; place.ROUND == 0 && step < end; step += LANES)
      edge[step * 2 * WIDTH] = edge[step * 2 * WIDTH + 1] =
          BORDER(int4, (int4)(1, 2, 3, 4) + (4 * (int)step - member.y));
    for (int i = id; i < BAND; i += THREADS) {
      const int row = top + i / 4 % LANES * ROWS + i / (4 * LANES) * 4 + i % 4;
      __global const int* const scores = AT(int, matrix) + (row < 0 ? PADDING : letters[row]) * (LETTERS + 1);
      for (int letter = 0; letter <= LETTERS; ++letter) ((__local int*)profile)[letter * BAND + i] = scores[letter];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    int lefts[ROWS], es[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      const int2 left = from > 0 ? kept[r * THREADS] : (int2)(BORDER(int, top + lane * ROWS + r + 1));
      lefts[r] = left.x, es[r] = left.y;
    }
    int next_corner = from > 0 ? kept[ROWS * THREADS].x : BORDER(int, top + lane * ROWS);
    int best = from > 0 || place.ROUND > 0 ? kept[ROWS * THREADS].y : 0;
    // Global memory is read one step ahead.
    uint next_codes = subject[(long)from * WIDTH];
    int4 next_above = 0, next_f = 0;
    if (lane == 0) next_above = edge[(long)from * 2 * WIDTH], next_f = edge[(long)from * 2 * WIDTH + 1];

    for (int beat = from; beat < end + LANES - 1; ++beat) {
      const int step = beat - lane, side = beat & 1;
      if (step >= from && step < end) {
        const uint codes = next_codes;
        const long ahead = min(step + 1, end - 1);
        next_codes = subject[ahead * WIDTH];
        int4 above = next_above, f = next_f;
        if (lane == 0)
          next_above = edge[ahead * 2 * WIDTH], next_f = edge[ahead * 2 * WIDTH + 1];
        else
          above = passed_cells[1 - side][id - 1], f = passed_gaps[1 - side][id - 1];
        int corner = next_corner;
        next_corner = above.w;

        const uchar4 code = as_uchar4(codes);
#pragma unroll
        for (int quad = 0; quad < QUADS; ++quad) {
          const int4 first = profile[code.x][quad][lane], second = profile[code.y][quad][lane];
          const int4 third = profile[code.z][quad][lane], fourth = profile[code.w][quad][lane];
          ROW(4 * quad, x) ROW(4 * quad + 1, y) ROW(4 * quad + 2, z) ROW(4 * quad + 3, w)
        }

        if (lane == LANES - 1)
          edge[(long)step * 2 * WIDTH] = above, edge[(long)step * 2 * WIDTH + 1] = f;
        else
          passed_cells[side][id] = above, passed_gaps[side][id] = f;
      }
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }

    bests[id] = GLOBAL ? lefts[ROWS - 1] + open : best;
    {
      // Found again: holding it in registers through the beats makes them 7% slower on Hopper.
      TILE_AT(upcoming);
      if (end < steps) {
#pragma unroll
        for (int r = 0; r < ROWS; ++r) kept[r * THREADS] = (int2)(lefts[r], es[r]);
      }
      kept[ROWS * THREADS] = (int2)(next_corner, best);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (end == steps && top + BAND == length && lane == LANES - 1 && member.x >= 0) {
        int score = bests[id];
        for (int i = 1; i < (GLOBAL ? 1 : LANES); ++i) score = max(score, bests[id - i]);
        AT(int, scores)[query * subject_count + member.x] = score;
      }
      if (id == 0)
        upcoming = next_place(place, end, steps, rounds, ROWS * (end - from + LANES), AREA, ledger_buffer,
                              ledger_offset, turn);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
