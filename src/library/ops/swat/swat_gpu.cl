// A team of LANES work-items takes one subject, or two in the HALVES of its words. Each holds ROWS rows in registers,
// and runs one step of four columns behind the lane above, whose lowest row it gets through local memory. So a round
// covers a band of the query, and the band's lowest row waits in the worker's scratch for the next round.
//
// The first band is only as tall as it must be: there each lane leaves its first few quads, of four rows, `idle`.
#define THREADS (WIDTH * LANES)
#define QUADS (ROWS / 4)
#define BAND (LANES * ROWS)
#define ENTRIES (int)(sizeof(int4) / sizeof(profile_entry))
// The row of the query that a lane holds in its register r.
#define ROW_OF(lane, r) (bottom - (LANES - 1 - (lane)) * (ROWS - 4 * idle) - ROWS + (r))
#define BOTH_BORDERS(length) JOIN(BORDER(int, length), BORDER(int, length))

#if HAS_PTX && 32 % LANES == 0  // a team then lies within a warp
#define TEAM_BARRIER() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define TEAM_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#define ROW(r, part)                     \
  {                                      \
    int left = lefts[r], e = es[r];      \
    int diagonal = corner;               \
    corner = left;                       \
    WORD_CELL(above.x, f.x, first.part)  \
    WORD_CELL(above.y, f.y, second.part) \
    WORD_CELL(above.z, f.z, third.part)  \
    WORD_CELL(above.w, f.w, fourth.part) \
    lefts[r] = left, es[r] = e;          \
  }

#define QUAD(quad)                                                                                                   \
  {                                                                                                                  \
    const int4 first = COLUMN(x, quad), second = COLUMN(y, quad), third = COLUMN(z, quad), fourth = COLUMN(w, quad); \
    ROW(4 * quad, x) ROW(4 * quad + 1, y) ROW(4 * quad + 2, z) ROW(4 * quad + 3, w)                                  \
  }

#define TILE_AT(given)                                                                       \
  const uint4 place = given;                                                                 \
  const long bundle = place.JOB / (uint)query_count, query = place.JOB % (uint)query_count;  \
  const long first_step = AT(long, first_steps)[bundle];                                     \
  const int steps = (int)(AT(long, first_steps)[bundle + 1] - first_step);                   \
  const int from = place.STEP, end = min(from + TILE_STEPS, steps);                          \
  __global const int2* const members = AT(int2, members) + (bundle * WIDTH + team) * HALVES; \
  const int length = QUERY_LENGTHS[query], rounds = max(1, (length + BAND - 1) / BAND);      \
  const int bottom = length - (rounds - 1 - (int)place.ROUND) * BAND

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void search(SEARCH_PARAMETERS) {
  // The band's scores against each letter. A team's lanes read different banks, whichever letters they are at.
  __local int4 profile[LETTERS + 1][ROWS / ENTRIES][LANES];
  // For each lane, the cells above it and their F. A beat reads one side and writes the other.
  __local int4 passed[2][2][THREADS];
  __local int bests[THREADS];
  __local uint4 upcoming;
  const int id = get_local_id(0), team = id / LANES, lane = id % LANES;
  const int open = (int)long_open, extend = (int)long_extend;
  const int bias = (int)long_bias, lift = LIFTED ? (int)long_lift : 0;
  // A work-item's registers between tiles: a cell and its E for each row, then its corner and its best.
  __global int2* const kept = (__global int2*)(AREA + HEADER_BYTES) + id;
  // Two vectors for each step: the cells, and their F.
  __global int4* const edge = (__global int4*)(AREA + HEADER_BYTES + KEPT_BYTES) + 2 * team;

  if (id == 0) upcoming = first_place(AREA, ledger_buffer, ledger_offset, turn);
  barrier(CLK_LOCAL_MEM_FENCE);
  while (upcoming.JOB < jobs && upcoming.ALLOWANCE > 0) {
    TILE_AT(upcoming);
    __global const uchar* const letters = AT(uchar, queries) + query * query_length;
    const int idle = clamp((BAND - bottom) / (4 * LANES), 0, QUADS - 1);

    // A gap that starts as the border's cell can never beat it, so it serves for minus infinity.
    for (long step = from + lane; place.ROUND == 0 && step < end; step += LANES) {
      const int4 columns = (int4)(1, 2, 3, 4) + 4 * (int)step;
      edge[step * 2 * WIDTH] = edge[step * 2 * WIDTH + 1] =
          JOIN(BORDER(int4, columns - members[0].y), BORDER(int4, columns - members[1].y));
    }
    for (int i = id; i < BAND; i += THREADS) {
      const int row = ROW_OF(i / ENTRIES % LANES, i / (ENTRIES * LANES) * ENTRIES + i % ENTRIES);
      __global const int* const scores = AT(int, matrix) + (row < 0 ? PADDING : letters[row]) * (LETTERS + 1);
      for (int letter = 0; letter <= LETTERS; ++letter)
        ((__local profile_entry*)profile)[letter * BAND + i] = scores[letter] + lift;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    int lefts[ROWS], es[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      const int2 left = from > 0 ? kept[r * THREADS] : (int2)(BOTH_BORDERS(ROW_OF(lane, r) + 1));
      lefts[r] = left.x, es[r] = left.y;
    }
    int next_corner = from > 0 ? kept[ROWS * THREADS].x : BOTH_BORDERS(ROW_OF(lane, 4 * idle));
    int best = from > 0 || place.ROUND > 0 ? kept[ROWS * THREADS].y : JOIN(0, 0);
    // Global memory is read one step ahead. The first lane passes the edge to itself.
    __global const step_codes* subject = AT(step_codes, residues) + (first_step + from) * WIDTH + team;
    __global int4* own_edge = edge + (long)from * 2 * WIDTH;
    __local int4 *inbox = &passed[0][0][id], *next_inbox = &passed[1][0][id];
    step_codes next_codes = *subject;
    if (lane == 0) inbox[0] = own_edge[0], inbox[THREADS] = own_edge[1];

#pragma unroll 1
    for (int beat = from; beat < end + LANES - 1; ++beat) {
      const int step = beat - lane;
      if (step >= from && step < end) {
        LOOK_UP(next_codes);
        subject += WIDTH;
        if (step + 1 < end) next_codes = *subject;
        const bool feeds = lane == 0 && step + 1 < end;
        int4 above = inbox[0], f = inbox[THREADS], next_above, next_f;
        if (feeds) next_above = own_edge[2 * WIDTH], next_f = own_edge[2 * WIDTH + 1];
        int corner = next_corner;
        next_corner = above.w;

        // Full bands have code of their own, so that no branch keeps one quad from overlapping the next.
        if (idle == 0) {
#pragma unroll
          for (int quad = 0; quad < QUADS; ++quad) QUAD(quad)
        } else {
#pragma unroll
          for (int quad = 1; quad < QUADS; ++quad)
            if (quad >= idle) QUAD(quad)
        }

        if (feeds) next_inbox[0] = next_above, next_inbox[THREADS] = next_f;
        if (lane == LANES - 1)
          own_edge[0] = above, own_edge[1] = f;
        else
          next_inbox[1] = above, next_inbox[THREADS + 1] = f;
        own_edge += 2 * WIDTH;
      }
      __local int4* const emptied = inbox;
      inbox = next_inbox, next_inbox = emptied;
      TEAM_BARRIER();
    }

    bests[id] = GLOBAL ? lefts[ROWS - 1] : best;
    {
      // Found again: holding it in registers through the beats makes them 7% slower on Hopper.
      TILE_AT(upcoming);
      if (end < steps) {
#pragma unroll
        for (int r = 0; r < ROWS; ++r) kept[r * THREADS] = (int2)(lefts[r], es[r]);
      }
      kept[ROWS * THREADS] = (int2)(next_corner, best);
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int which = 0; which < HALVES; ++which) {
        if (end < steps || bottom < length || lane < LANES - 1 || members[which].x < 0) continue;
        int score = PART(bests[id], which);
        for (int i = 1; i < (GLOBAL ? 1 : LANES); ++i) score = max(score, PART(bests[id - i], which));
        AT(int, scores)[query * subject_count + members[which].x] = GLOBAL ? score + open : score;
      }
      if (id == 0)
        upcoming = next_place(place, end, steps, rounds, ROWS * (end - from + LANES), AREA, ledger_buffer,
                              ledger_offset, turn);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
