// A leaf of at most WIDTH columns and OWN rows for each work-item. Rows stay in their registers, and exchanging two
// changes only their places. Each step turns them by one column, so that no index into registers varies.
__kernel __attribute__((reqd_work_group_size(LEAF_THREADS, 1, 1))) void LEAF_NAME(LEAF_PARAMETERS) {
  __local real sizes[LEAF_THREADS], pivot_row[WIDTH] __attribute__((aligned(16)));
  __local int rivals[LEAF_THREADS];
  const long matrix = get_group_id(0);
  const int thread = get_local_id(0), height = rows, steps = width;
  int verdict = first == 0 || thread > 0 ? -1 : AT(int, status)[matrix];
  real x[OWN][WIDTH];
  int place[OWN];  // -1 for no row
#pragma unroll
  for (int r = 0; r < OWN; ++r) {
    const int row = thread + r * LEAF_THREADS;
    place[r] = row < height ? row : -1;
#pragma unroll
    for (int c = 0; c < WIDTH; ++c) x[r][c] = row < height && c < steps ? LEAF(row, c) : 0;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);

#pragma unroll 1
  for (int j = 0; j < steps; ++j) {
    Candidate best = no_candidate();
#pragma unroll
    for (int r = 0; r < OWN; ++r) best = better(best, place[r] >= j ? candidate(x[r][0], place[r]) : no_candidate());
    if (!PIVOTING) barrier(CLK_LOCAL_MEM_FENCE);
    const int winner = PIVOTING ? elect(best, sizes, rivals) : j;
#pragma unroll
    for (int r = 0; r < OWN; ++r) {
      if (place[r] == winner)
#pragma unroll
        for (int c = 0; c < WIDTH; ++c) pivot_row[c] = c + j < steps ? x[r][c] : 0;
      place[r] = place[r] == winner ? j : place[r] == j ? winner : place[r];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const real pivot = pivot_row[0];
    if (thread == 0)
      verdict = record(AT(int, pivots) + INDEX(pivots, matrix, 0, 0), first + j, first + winner, pivot, verdict);
#pragma unroll
    for (int r = 0; r < OWN; ++r) {
      const real scaled = quotient(x[r][0], pivot != 0 ? pivot : 1), head = place[r] > j ? scaled : x[r][0];
      const real multiple = place[r] > j ? head : 0;
#pragma unroll
      for (int c = 1; c < WIDTH; ++c) x[r][c - 1] = FMA(-multiple, pivot_row[c], x[r][c]);
      x[r][WIDTH - 1] = head;
    }
  }

#pragma unroll
  for (int r = 0; r < OWN; ++r)
#pragma unroll
    for (int c = 0; c < WIDTH; ++c)
      if (place[r] >= 0 && c + steps >= WIDTH) LEAF(place[r], c + steps - WIDTH) = x[r][c];
  if (thread == 0) AT(int, status)[matrix] = verdict;
}
