// A group holds a block of at most WIDTH columns, and OWN rows in each work-item. It first applies the leaf before,
// which has `earlier` columns, to its block. The first block is the new leaf, and its group goes on to factor it. So a
// leaf takes one launch, and the rest of the panel is updated meanwhile.
//
// There are `after` columns from the new leaf's first on, and `before` that come before the earlier leaf. Those only
// need its exchanges.
//
// A warp has consecutive rows, so the warps past the last row skip the arithmetic, and row j of the leaf's square is
// the first of work-item j. Each step turns the rows by one column, so that no index into registers varies.
#define FOR_ROWS(r) _Pragma("unroll") for (int r = 0; r < OWN; ++r)
#define FOR_COLUMNS(c) _Pragma("unroll") for (int c = 0; c < WIDTH; ++c)
#define OWN_ROW(r) (top + 32 * (r))

__kernel __attribute__((reqd_work_group_size(LEAF_THREADS, 1, 1))) void LEAF_NAME(VIEW(leaf), long rows, long first,
                                                                                  VIEW(pivots), BUFFER(status),
                                                                                  long earlier, long before,
                                                                                  long after) {
  __local real sizes[LEAF_THREADS];
  // The two rows of an exchange, and the pivot's without the columns that are done.
  __local real rising[WIDTH] __attribute__((aligned(16))), sinking[WIDTH] __attribute__((aligned(16)));
  __local real pivot_row[WIDTH] __attribute__((aligned(16)));
  __local int rivals[LEAF_THREADS];
  const uint blocks_after = (uint)(after + WIDTH - 1) / WIDTH;
  const uint blocks = SEVERAL_LEAVES ? blocks_after + (uint)(before + WIDTH - 1) / WIDTH : 1;
  const long matrix = (uint)get_group_id(0) / blocks;
  const int block = (uint)get_group_id(0) % blocks, thread = get_local_id(0);
  const bool is_after = block < blocks_after;
  const int left = block * WIDTH - (is_after ? 0 : blocks_after * WIDTH + (int)(earlier + before));
  const int count = min(WIDTH, (int)(is_after ? after : -earlier) - left);
  const int height = is_after ? rows : 0, steps = left == 0 ? count : 0;
  __global int* const pivots = AT(int, pivots) + INDEX(pivots, matrix, 0, 0);
  const bool records = thread == 0 && steps > 0;
  int verdict = first > 0 && records ? AT(int, status)[matrix] : -1;
#if SEVERAL_LEAVES
  __local real square[WIDTH * WIDTH], solved[2 * WIDTH * WIDTH] __attribute__((aligned(16)));
  catch_up(&LEAF(-earlier, left), count, &LEAF(-earlier, -earlier), earlier, leaf_column, is_after,
           pivots + first - earlier, first - earlier, LEAF_THREADS, rivals, square, solved, WIDTH);
#endif

  const int top = thread / 32 * 32 * OWN + thread % 32;
  const bool has_rows = top < height;
  __global real* const own = &LEAF(top, left);
  real x[OWN][WIDTH];
  FOR_COLUMNS(c) {
    __global const real* const column = own + min(c, count - 1) * leaf_column;
    FOR_ROWS(r) x[r][c] = OWN_ROW(r) < height ? column[32L * r * ROW_STRIDE] : 0;
  }
#if SEVERAL_LEAVES
  __global const real* multiples = &LEAF(top, -earlier);
#pragma unroll 4
  for (int j = 0; j < (has_rows ? (int)earlier : 0); ++j, multiples += leaf_column) {
    FOR_ROWS(r) {
      const real multiple = OWN_ROW(r) < height ? multiples[32L * r * ROW_STRIDE] : 0;
      FOR_COLUMNS(c) x[r][c] = FMA(-multiple, solved[j * WIDTH + c], x[r][c]);
    }
  }
#endif

#pragma unroll 1
  for (int j = 0; j < steps; ++j) {
    // Rows past the last hold zeros, and lose every tie.
    Candidate best = no_candidate();
    if (has_rows) {
      FOR_ROWS(r) {
        const Candidate rival = candidate(x[r][0], OWN_ROW(r));
        if (r == 0 ? thread >= j : rival.size > best.size) best = rival;
      }
    }
    if (!PIVOTING) barrier(CLK_LOCAL_MEM_FENCE);
    const int winner = PIVOTING ? min(elect(best, sizes, rivals), height - 1) : j;
    const bool wins = thread == (uint)winner / (32 * OWN) * 32 + (uint)winner % 32;
    if (wins) {
      FOR_ROWS(r) {
        if (OWN_ROW(r) != winner) continue;
        FOR_COLUMNS(c) rising[c] = x[r][c], pivot_row[c] = c + j < steps ? x[r][c] : 0;
      }
    }
    if (thread == j) {
      FOR_COLUMNS(c) sinking[c] = x[0][c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (wins) {
      FOR_ROWS(r) {
        if (OWN_ROW(r) != winner) continue;
        FOR_COLUMNS(c) x[r][c] = sinking[c];
      }
    }
    if (thread == j) {
      FOR_COLUMNS(c) x[0][c] = rising[c];
    }
    const real pivot = pivot_row[0];
    if (records) verdict = record(pivots, first + j, first + winner, pivot, verdict);
    if (has_rows) {
      FOR_ROWS(r) {
        const bool is_done = r == 0 && thread <= j;
        const real scaled = quotient(x[r][0], pivot != 0 ? pivot : 1);
        const real head = is_done ? x[r][0] : scaled, multiple = is_done ? 0 : scaled;
        FOR_COLUMNS(c)
        x[r][c] = c + 1 < WIDTH ? FMA(-multiple, pivot_row[(c + 1) % WIDTH], x[r][(c + 1) % WIDTH]) : head;
      }
    }
  }

  FOR_COLUMNS(c) {
    if ((c + steps) % WIDTH >= count) continue;
    __global real* const column = own + (c + steps) % WIDTH * leaf_column;
    FOR_ROWS(r) {
      if (OWN_ROW(r) < height) column[32L * r * ROW_STRIDE] = x[r][c];
    }
  }
  if (records) AT(int, status)[matrix] = verdict;
}
