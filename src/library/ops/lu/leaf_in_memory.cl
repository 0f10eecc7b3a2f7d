// A leaf of any height. Each work-item keeps to its own rows, so only the pivot needs barriers.
__kernel __attribute__((reqd_work_group_size(LEAF_THREADS, 1, 1))) void leaf_in_memory(VIEW(leaf), long rows,
                                                                                       long width, long first,
                                                                                       VIEW(pivots), BUFFER(status)) {
  __local real sizes[LEAF_THREADS];
  __local int places[LEAF_THREADS];
  const long matrix = get_group_id(0);
  const int thread = get_local_id(0);
  int verdict = first == 0 || thread > 0 ? -1 : AT(int, status)[matrix];
  for (int j = 0; j < width; ++j) {
    Candidate best = no_candidate();
    for (int i = j + thread; PIVOTING && i < rows; i += LEAF_THREADS)
      if (!(fabs(LEAF(i, j)) < best.size)) best = better(best, candidate(LEAF(i, j), i));
    const int winner = PIVOTING ? elect(best, sizes, places) : j;
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int c = thread; c < width; c += LEAF_THREADS) {
      const real held = LEAF(j, c);
      LEAF(j, c) = LEAF(winner, c);
      LEAF(winner, c) = held;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    const real pivot = LEAF(j, j);
    if (thread == 0)
      verdict = record(AT(int, pivots) + INDEX(pivots, matrix, 0, 0), first + j, first + winner, pivot, verdict);
    if (pivot != 0)
      for (int i = j + 1 + thread; i < rows; i += LEAF_THREADS) LEAF(i, j) = quotient(LEAF(i, j), pivot);
    for (int c = j + 1; c < width; ++c) {
      const real above = LEAF(j, c);
      for (int i = j + 1 + thread; i < rows; i += LEAF_THREADS) LEAF(i, c) -= LEAF(i, j) * above;
    }
  }
  if (thread == 0) AT(int, status)[matrix] = verdict;
}
