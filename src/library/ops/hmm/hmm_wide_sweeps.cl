// The kernels that take the place of `forward`, `backward` and `pairs` once IS_WIDE is set. They have the same items.
// A team passes its vector through scratch.
#define FOR_OWN(k, state) for (int k = 0, state = lane; k < CHUNKS * WIDTH; ++k, state += LANES)
#if LANES > 1
#define MEET() barrier(CLK_GLOBAL_MEM_FENCE)
#else
#define MEET()
#endif

INLINE Wide arriving(__global const Stored* before, int state, BUFFER(model), BUFFER(packed)) {
  Wide sum = widen(0, 0);
  FOR_BAND(from, state) sum = join(sum, times(load(before[from]), TRANSITION(from, state)));
  return sum;
}
#define ARRIVING(before, state) arriving(before, state, model_buffer, model_offset, packed_buffer, packed_offset)

TEAM_KERNEL wide_forward(ITEMS, long from, long to, BUFFER(pieces), BUFFER(observations), BUFFER(model), BUFFER(packed),
                         BUFFER(nodes), BUFFER(entries), BUFFER(befores), long symbols, long keeps, long origins,
                         long first_row) {
  FIND_TEAM(origins, IS_WIDE);
  __global Stored* const leaf = WIDE(nodes, item);
  if (steps > 0 && from == 0) {
    FOR_OWN(k, state) {
      if (keeps && piece.index > 0)
        leaf[state] = WIDE(entries, number)[state];
      else
        leaf[state] = stored(widen(piece.index > 0 && state == item % origins, 0));
    }
  }

  Stored next[CHUNKS * WIDTH];
  const int all_steps = TEAM_STEPS(steps);
  for (int step = 0; step < all_steps; ++step) {
    MEET();
    if (step < steps) {
      const long at = piece.first + from + step, symbol = AT(uint, observations)[at];
      FOR_OWN(k, state) {
        const Wide arrived = piece.index == 0 && at == piece.first ? START(state) : ARRIVING(leaf, state);
        next[k] = stored(times(arrived, EMISSION(state, symbol)));
        if (keeps) WIDE(befores, at - first_row)[state] = leaf[state];
      }
    }
    MEET();
    if (step < steps) FOR_OWN(k, state) leaf[state] = next[k];
  }
}

#if DECODES

ITEM_KERNEL wide_backward(ITEMS, long from, long to, BUFFER(pieces), BUFFER(model), BUFFER(packed), BUFFER(exits),
                          BUFFER(befores), BUFFER(paths), long first_row) {
  FIND_ITEM;
  const Piece piece = AT(Piece, pieces)[item];
  if (from >= piece.length || !IS_WIDE) return;
  __global uint* const path = AT(uint, paths) + piece.first;
  const int last = min(to, piece.length - 1L);
  if (to >= piece.length) path[last] = wide_best_state(WIDE(exits, item), WIDE(exits, item));
  for (int t = last; t > from; --t) {
    const int state = path[t];
    int best_earlier = state;
    Wide best = widen(0, 0);
    FOR_BAND(earlier, state) {
      const Wide way = times(load(WIDE(befores, piece.first + t - first_row)[earlier]), TRANSITION(earlier, state));
      if (exceeds(way, best)) best = way, best_earlier = earlier;
    }
    path[t - 1] = best_earlier;
  }
}

#else

// The piece's exit holds b(t), and within a step b(t) * B(symbol t).
TEAM_KERNEL wide_backward(ITEMS, long from, long to, BUFFER(pieces), BUFFER(observations), BUFFER(model),
                          BUFFER(packed), BUFFER(nodes), BUFFER(exits), BUFFER(befores), BUFFER(posteriors),
                          long symbols, long first_row) {
  FIND_TEAM(1, IS_WIDE);
  __global Stored* const exit = WIDE(exits, item);
  Stored next[CHUNKS * WIDTH];
  const int all_steps = TEAM_STEPS(steps);
  for (int step = 0; step < all_steps; ++step) {
    if (step < steps) {
      const long t = from + steps - 1 - step, row = piece.first + t - first_row;
      const long symbol = AT(uint, observations)[piece.first + t];
      __global const Stored* const u = t + 1 < piece.length ? WIDE(befores, row + 1) : WIDE(nodes, item);
      FOR_OWN(k, state) {
        const Wide b = load(exit[state]);
        AT(real, posteriors)[row * PADDED + state] = narrow(times(load(u[state]), b), 0);
        exit[state] = stored(times(b, EMISSION(state, symbol)));
      }
    }
    MEET();
    if (step < steps) {
      FOR_OWN(k, state) {
        Wide sum = widen(0, 0);
        FOR_BAND(later, state) sum = join(sum, times(TRANSITION(state, later), load(exit[later])));
        next[k] = stored(sum);
      }
    }
    MEET();
    if (step < steps) FOR_OWN(k, state) exit[state] = next[k];
  }
}

// An item is a state of a block. At each row, it shares out its posterior among the ways into it.
ITEM_KERNEL wide_pairs(ITEMS, BUFFER(model), BUFFER(packed), BUFFER(befores), BUFFER(posteriors), BUFFER(blocks),
                       long rows, long block_rows) {
  FIND_ITEM;
  if (!IS_WIDE) return;
  const long block = item / PADDED;
  const int state = item % PADDED;
  __global real* const counts = AT(real, blocks) + block * PADDED * PADDED + state;
  for (int from = 0; from < PADDED; ++from) counts[from * PADDED] = 0;
  for (long row = block * block_rows; row < min((block + 1) * block_rows, rows); ++row) {
    const real posterior = AT(real, posteriors)[row * PADDED + state];
    if (posterior == 0) continue;
    __global const Stored* const before = WIDE(befores, row);
    const Wide share = over(posterior, ARRIVING(before, state));
    FOR_BAND(from, state) {
      counts[from * PADDED] += narrow(times(times(load(before[from]), TRANSITION(from, state)), share), 0);
    }
  }
}

#endif
