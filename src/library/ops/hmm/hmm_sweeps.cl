// An item is a team's sweep, of which a launch takes the rows from `from` up to `to`. Between launches its vector is
// in the piece's leaf. Teams past the last item go through the motions of the last one, with no rows.
#define TEAM_KERNEL __kernel __attribute__((reqd_work_group_size(LANES * TEAMS, 1, 1))) void
#define FIND_TEAM(origins, has_rows)                                                    \
  DECLARE_TEAM;                                                                         \
  const int lane = get_local_id(0) % LANES;                                             \
  const long own_item = first_item + get_group_id(0) * TEAMS + get_local_id(0) / LANES; \
  const long item = min(own_item, end_item - 1), number = item / (origins);             \
  const Piece piece = AT(Piece, pieces)[number];                                        \
  const int steps = own_item < end_item && (has_rows) ? max(0L, min(to, (long)piece.length) - from) : 0

#if CHUNKS <= 16
#define FOR_CHUNKS(c) _Pragma("unroll") for (int c = 0; c < CHUNKS; ++c)
#else
#define FOR_CHUNKS(c) for (int c = 0; c < CHUNKS; ++c)
#endif
#define OWN(c) (lane + (c) * LANES)
#define OWN_OF(list, vector, c) AT(vec, list)[(vector) * VECS + OWN(c)]

// This work-item's part of the shared vector times a matrix. Gives the vector's total.
INLINE real multiply(QUADS quads, __global const vec* matrix, int lane, VECTOR* product) {
  real4 totals = 0;
  FOR_CHUNKS(c) product[c] = 0;
#pragma unroll 4
  for (int i = 0; i < (STATES + 3) / 4; ++i) {
    const real4 x = quads[i];
    __global const vec* const rows = matrix + 4 * i * VECS;
    totals = JOIN(totals, x);
    FOR_CHUNKS(c) product[c] = JOIN_PRODUCT((VECTOR)(x.x), rows[OWN(c)], product[c]);
    FOR_CHUNKS(c) product[c] = JOIN_PRODUCT((VECTOR)(x.y), rows[VECS + OWN(c)], product[c]);
    FOR_CHUNKS(c) product[c] = JOIN_PRODUCT((VECTOR)(x.z), rows[2 * VECS + OWN(c)], product[c]);
    FOR_CHUNKS(c) product[c] = JOIN_PRODUCT((VECTOR)(x.w), rows[3 * VECS + OWN(c)], product[c]);
  }
  return JOIN(JOIN(totals.x, totals.y), JOIN(totals.z, totals.w));
}

// With `befores`, a piece is swept from its entry, and each row keeps u(t - 1) there and s(t) in `scales`. Without, it
// is swept from each of the first `origins` states, and only the last vectors are kept. A batch's first sweep `checks`.
TEAM_KERNEL forward(ITEMS, long from, long to, BUFFER(pieces), BUFFER(observations), BUFFER(packed), BUFFER(nodes),
                    BUFFER(exponents), BUFFER(entries), BUFFER(befores), BUFFER(scales), long keeps, long origins,
                    long first_row, long checks) {
  FIND_TEAM(origins, checks || !IS_WIDE);
  VECTOR u[CHUNKS], next[CHUNKS], least = 1;
  FOR_CHUNKS(c) {
    if (steps > 0 && from > 0)
      u[c] = OWN_OF(nodes, item, c);
    else if (keeps && piece.index > 0)
      u[c] = OWN_OF(entries, number, c);
    else
      u[c] = COUNTING + (real)(OWN(c) * WIDTH) == (real)(item % origins) ? (VECTOR)(1) : (VECTOR)(0);
  }

  int exponent = 0;
  const int all_steps = TEAM_STEPS(steps);
  for (int step = 0; step < all_steps; ++step) {
    const long at = piece.first + (step < steps ? from + step : 0), row = at - first_row;
    __global const vec* const emissions = PACKED(vec, EMISSIONS + AT(uint, observations)[at]);
    SHARE(u, step);
    if (step < steps) {
      const int shift = EXPONENT_OF(multiply(SHARED(step), PACKED(vec, TRANSITIONS), lane, next));
      const real scale = TWO_TO(-shift);
      exponent += shift;
      FOR_CHUNKS(c) least = step > 0 ? min(least, next[c]) : least;
      if (piece.index == 0 && at == piece.first) {
        FOR_CHUNKS(c) next[c] = PACKED(vec, STARTS)[OWN(c)], u[c] = 0;
      }
      if (keeps) {
        FOR_CHUNKS(c) OWN_OF(befores, row, c) = u[c];
        if (!DECODES && lane == 0) AT(real, scales)[row] = scale;
      }
      FOR_CHUNKS(c) {
        const VECTOR emitted = next[c] * scale * emissions[OWN(c)];
        u[c] = min(next[c], emitted) >= TINY ? emitted : (VECTOR)(0);
      }
    }
  }

  SHARE(u, all_steps);
  if (steps > 0) {
    multiply(SHARED(all_steps), PACKED(vec, TRANSITIONS), lane, next);
    FOR_CHUNKS(c) least = min(least, next[c]);
    if (checks && any(least < SAFE)) IS_WIDE = 1;
    FOR_CHUNKS(c) OWN_OF(nodes, item, c) = u[c];
    if (lane == 0) AT(long, exponents)[item] = exponent + (from > 0 ? AT(long, exponents)[item] : 0);
  }
}

// An item is a piece. A sequence's first one finds its score, and the posterior of its last state.
ITEM_KERNEL conclude(ITEMS, BUFFER(pieces), BUFFER(packed), BUFFER(nodes), BUFFER(exponents), BUFFER(entries),
                     BUFFER(exits), BUFFER(scores), long piece_count, long origins) {
  FIND_ITEM;
  const Piece piece = AT(Piece, pieces)[item];
  if (piece.index != 0) return;
  const long root = node_of(item, piece.count, piece_count) * origins;
  if (IS_WIDE) {
    const real score = wide_conclude(WIDE(nodes, root), WIDE(entries, item), WIDE(exits, item + piece.count - 1));
    AT(real, scores)[piece.sequence] = score;
    return;
  }
  __global const real* const last = AT(real, nodes) + root * PADDED;
  const real total = total_of(last);
  AT(real, scores)[piece.sequence] = total > 0 ? AT(long, exponents)[root] * LN2 + log(total) : -INFINITY;
  make_certain(AT(real, entries) + item * PADDED, 0);
  __global real* const posterior = AT(real, exits) + (item + piece.count - 1) * PADDED;
  if (DECODES) make_certain(posterior, best_state(last));
  for (int state = 0; !DECODES && state < PADDED; ++state) posterior[state] = total > 0 ? last[state] / total : 0;
}

#if DECODES

// An item is a piece, whose path is followed back from its last state.
ITEM_KERNEL backward(ITEMS, long from, long to, BUFFER(pieces), BUFFER(packed), BUFFER(exits), BUFFER(befores),
                     BUFFER(paths), long first_row) {
  FIND_ITEM;
  const Piece piece = AT(Piece, pieces)[item];
  if (from >= piece.length || IS_WIDE) return;
  __global uint* const path = AT(uint, paths) + piece.first;
  const int last = min(to, piece.length - 1L);
  int state = to < piece.length ? path[last] : best_state(AT(real, exits) + item * PADDED);
  path[last] = state;
  for (int t = last; t > from; --t) {
    __global const real* const before = AT(real, befores) + (piece.first + t - first_row) * PADDED;
    __global const real* const arrivals = PACKED(real, ARRIVALS + state);
    real best = -1;
#pragma unroll 4
    for (int earlier = 0; earlier < STATES; ++earlier) {
      const real probability = before[earlier] * arrivals[earlier];
      if (probability > best) best = probability, state = earlier;
    }
    path[t - 1] = state;
  }
}

#else

// With w(t) = b(t) * B(symbol t) * s(t) and b(t - 1) = A w(t), the posterior of the states is u(t) * b(t), and that of
// a transition is u(t - 1)[i] A[i][j] w(t)[j]. Where u is 0, b is made 0 too, or it could grow without bound.
TEAM_KERNEL backward(ITEMS, long from, long to, BUFFER(pieces), BUFFER(observations), BUFFER(packed), BUFFER(nodes),
                     BUFFER(exits), BUFFER(befores), BUFFER(scales), BUFFER(afters), BUFFER(posteriors),
                     long first_row) {
  FIND_TEAM(1, !IS_WIDE);
  VECTOR u[CHUNKS], b[CHUNKS], w[CHUNKS];
  FOR_CHUNKS(c) {
    u[c] = b[c] = w[c] = 0;
    if (steps > 0) {
      u[c] = OWN_OF(nodes, item, c);
      b[c] = u[c] > 0 ? OWN_OF(exits, item, c) / u[c] : (VECTOR)(0);
    }
  }

  const int all_steps = TEAM_STEPS(steps);
  for (int step = 0; step < all_steps; ++step) {
    if (step < steps) {
      const long at = piece.first + from + steps - 1 - step, row = at - first_row;
      __global const vec* const emissions = PACKED(vec, EMISSIONS + AT(uint, observations)[at]);
      const real scale = AT(real, scales)[row];
      FOR_CHUNKS(c) {
        const VECTOR posterior = u[c] * b[c];
        u[c] = OWN_OF(befores, row, c);
        w[c] = emissions[OWN(c)] * scale * b[c];
        OWN_OF(posteriors, row, c) = posterior;
        OWN_OF(afters, row, c) = w[c];
      }
    }
    SHARE(w, step);
    if (step < steps) {
      multiply(SHARED(step), PACKED(vec, ARRIVALS), lane, b);
      FOR_CHUNKS(c) b[c] = u[c] > 0 ? b[c] : (VECTOR)(0);
    }
  }

  if (steps > 0) {
    FOR_CHUNKS(c) OWN_OF(nodes, item, c) = u[c], OWN_OF(exits, item, c) = u[c] * b[c];
  }
}

#endif
