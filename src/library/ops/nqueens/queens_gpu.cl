// Each work-item searches one candidate after another, depth first. Only a node with squares left to try is stacked, so
// one pop always finds work, and every turn of the loop places a queen. Local arrays have the work-item as their last
// index, which keeps them free of bank conflicts at any mix of depths.

// Work-items look for new candidates together, after this many placements, and so do not drift apart.
#define BURST 128

static inline void clfft_copy_rows(__local uint* rows, __global const uint* frame) {
  for (int open = 1; open < SEARCHED_ROWS; ++open) rows[open * THREADS] = ROW(frame, open);
}

// Once every candidate has been drawn, a work-item goes on for `patience` bursts. Then it parks its search in the
// scratch, where the next launch `resumes` it. So no launch waits for its slowest candidate.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void search(SEARCH_PARAMETERS) {
  __local node stacks[SEARCHED_ROWS * THREADS];
  __local uint all_rows[SEARCHED_ROWS * THREADS];
  __local node* const bottom = stacks + get_local_id(0);
  __local uint* const rows = all_rows + get_local_id(0);
  *bottom = (node)(0);  // popped when a candidate is finished
  rows[0] = 0;          // past the last row, nothing is safe

  // The height of the stack and the frame, the node in hand, and the stack. The counter comes before them all.
  // Unrolled, the loops over the stack would double the kernel's registers.
#define PARKED(i) AT(node, drawn)[1 + (i) * get_global_size(0) + get_global_id(0)]
  const node parked = resumes ? PARKED(0) : (node)(0);
  node here = resumes ? PARKED(1) : (node)(0);
  __global const uint* frame = AT(uint, frames) + parked.y;
  __local node* top = bottom;
#pragma unroll 1
  for (uint i = 0; i < parked.x; ++i) *(top += THREADS) = PARKED(2 + i);
  clfft_copy_rows(rows, frame);

  uint weight = WEIGHT(frame), bursts = 0;
  ulong total = 0;
  for (bool more = true; more;) {
    if (here.UNTRIED == 0) {
      do {
        const uint drawn = atomic_inc(AT(uint, drawn));
        more = drawn < count;
        if (more) here = clfft_root(AT(uint, frames), first + drawn, &frame);
      } while (more && here.UNTRIED == 0);
      clfft_copy_rows(rows, frame);
      weight = WEIGHT(frame);
      top = bottom;
    }

    uint found = 0;
#pragma unroll 16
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
    if (++bursts % 4 == 0) {  // without a branch that differs between work-items, which would let them drift apart
      const bool all_drawn = *AT(volatile uint, drawn) >= count;
      patience -= 4 * all_drawn;
      more &= !(all_drawn & (patience < 0) & (here.UNTRIED != 0));
    }
  }

  const uint height = here.UNTRIED == 0 ? 0 : (top - bottom) / THREADS;
  PARKED(0) = (node)(height, (uint)(frame - AT(uint, frames)), 0, 0);
  PARKED(1) = here;
#pragma unroll 1
  for (uint i = 0; i < height; ++i) PARKED(2 + i) = bottom[(1 + i) * THREADS];
  clfft_add(AT(ulong, counts) + TOTAL, total);
}
