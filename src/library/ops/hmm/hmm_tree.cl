// The pieces of a sequence are the leaves of a binary tree. A *node* is a matrix: row i is what a forward sweep over
// its pieces makes of state i, and has an exponent of its own. The way up multiplies them. The way down gives each
// piece its *entry*, the forward vector before its first row, and its *exit*, the posterior at its last row. Then all
// pieces can be swept at once.
//
// A node whose children have `half_span` pieces or fewer belongs to the first piece of its right child, which is the
// one whose index has `half_span` for its lowest bit.
#define FIND_CHILDREN(number)                                                     \
  const Piece piece = AT(Piece, pieces)[number];                                  \
  if ((piece.index & -piece.index) != half_span) return;                          \
  const int right_count = min(half_span, (long)piece.count - piece.index);        \
  const long left = node_of(number - half_span, half_span, piece_count) * STATES; \
  const long right = node_of(number, right_count, piece_count) * STATES
#define NODE(first_row) AT(real, nodes) + (first_row) * PADDED, AT(long, exponents) + (first_row)

// The factors of the node's rows in the product of a vector with it, but for the power of two that is returned.
INLINE long weigh(__global const real* vector, __global const real* rows, __global const long* exponents,
                  real* weights) {
  long top = INT_MIN * 2048L;
  for (int k = 0; k < STATES; ++k) {
    const real total = total_of(rows + k * PADDED);
    weights[k] = total > 0 ? vector[k] : 0;
    if (weights[k] > 0) top = max(top, exponents[k] + EXPONENT_OF(weights[k]) + EXPONENT_OF(total));
  }
  for (int k = 0; k < STATES; ++k) weights[k] = ldexp(weights[k], (int)clamp(exponents[k] - top, -4096L, 4096L));
  return top;
}

INLINE real column_of(const real* weights, __global const real* rows, int column) {
  real sum = 0;
  for (int k = 0; k < STATES; ++k) sum = JOIN_PRODUCT(weights[k], rows[k * PADDED + column], sum);
  return sum >= TINY ? sum : 0;
}

INLINE long carry(__global const real* vector, __global const real* rows, __global const long* exponents,
                  __global real* product) {
  real weights[STATES];
  const long exponent = weigh(vector, rows, exponents, weights);
  for (int j = 0; j < PADDED; ++j) product[j] = column_of(weights, rows, j);
  return exponent;
}

// An item is a state of a piece.
ITEM_KERNEL climb(ITEMS, BUFFER(pieces), BUFFER(packed), BUFFER(nodes), BUFFER(exponents), long piece_count,
                  long half_span) {
  FIND_ITEM;
  const long number = item / STATES, state = item % STATES;
  FIND_CHILDREN(number);
  const long row = (piece_count + number) * STATES + state;
  if (IS_WIDE) {
    wide_carry(WIDE(nodes, left + state), WIDE(nodes, right), WIDE(nodes, row));
    return;
  }
  const long exponent = carry(AT(real, nodes) + (left + state) * PADDED, NODE(right), AT(real, nodes) + row * PADDED);
  __global const real* const product = AT(real, nodes) + row * PADDED;
  AT(long, exponents)[row] = total_of(product) > 0 ? AT(long, exponents)[left + state] + exponent : 0;
}

// An item is a piece. Each state at the node's end shares out its posterior among the states in the middle, by what
// they gave to it. A best path commits to one of them, so that the two halves meet even if there is a tie.
ITEM_KERNEL descend(ITEMS, BUFFER(pieces), BUFFER(packed), BUFFER(nodes), BUFFER(exponents), BUFFER(entries),
                    BUFFER(exits), long piece_count, long half_span) {
  FIND_ITEM;
  FIND_CHILDREN(item);
  if (IS_WIDE) {
    wide_descend(WIDE(entries, item - half_span), WIDE(nodes, left), WIDE(nodes, right),
                 WIDE(exits, item - 1 + right_count), WIDE(entries, item), WIDE(exits, item - 1));
    return;
  }
  __global real *const entry = AT(real, entries) + item * PADDED, *const middle = AT(real, exits) + (item - 1) * PADDED;
  __global const real *const last = middle + (long)right_count * PADDED, *const rows = AT(real, nodes) + right * PADDED;
  carry(entry - half_span * PADDED, NODE(left), entry);

  real weights[STATES];
  weigh(entry, NODE(right), weights);
  for (int k = 0; k < PADDED; ++k) middle[k] = 0;
  for (int j = 0; j < STATES; ++j) {
    const real column = column_of(weights, rows, j), share = column > 0 ? last[j] / column : 0;
    for (int k = 0; k < STATES; ++k) middle[k] += weights[k] * rows[k * PADDED + j] * share;
  }
  if (DECODES) {
    const int state = best_state(middle);
    make_certain(middle, state);
    make_certain(entry, state);
  }
}
