// Each work-item searches one candidate after another, depth first. Only a node with squares left to try is stacked, so
// one pop always finds work, and every turn of the loop places a queen. Local arrays have the work-item as their last
// index, which keeps them free of bank conflicts at any mix of depths.

// Work-items look for new candidates together, after this many placements, and so do not drift apart.
#define BURST 256

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void search(BUFFER(frames), BUFFER(counts), BUFFER(drawn),
                                                                          long first, long count) {
  __local node stacks[SEARCHED_ROWS * THREADS];
  __local uint all_rows[SEARCHED_ROWS * THREADS];
  __local node* const bottom = stacks + get_local_id(0);
  __local uint* const rows = all_rows + get_local_id(0);
  *bottom = (node)(0);  // popped when a candidate is finished
  rows[0] = 0;          // past the last row, nothing is safe

  __local node* top = bottom;
  node here = (node)(0);
  uint weight = 0;
  ulong total = 0;
  for (bool more = true; more;) {
    if (here.UNTRIED == 0) {
      __global const uint* frame = AT(uint, frames);
      do {
        const uint drawn = atomic_inc(AT(uint, drawn));
        more = drawn < count;
        if (more) here = clfft_root(AT(uint, frames), first + drawn, &frame);
      } while (more && here.UNTRIED == 0);
      for (int open = 1; open < SEARCHED_ROWS; ++open) rows[open * THREADS] = ROW(frame, open);
      weight = WEIGHT(frame);
      top = bottom;
    }

    uint found = 0;
#pragma unroll 4
    for (int i = 0; i < BURST; ++i) {
      if (here.UNTRIED == 0) break;
      const uint row = rows[((here.COLUMNS & LOW_BITS) - 1) * THREADS];
      const uint square = LOWEST(here.UNTRIED);
      here.UNTRIED -= square;
      if (here.UNTRIED != 0) *(top += THREADS) = here;
      here = clfft_child(here, square, row);
      found += here.COLUMNS == 0;
      if (here.UNTRIED == 0) here = *top, top -= THREADS;
    }
    total += found * weight;
  }
  clfft_add(AT(ulong, counts) + TOTAL, total);
}
