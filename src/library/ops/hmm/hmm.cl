// A *row* is an observation, and a *vector* has a number for each state, padded with zeros. The forward sweep computes
//
//   u(t) = (u(t - 1) A) * B(symbol t) * s(t),
//
// where s(t) is the power of two that brings the total of u(t - 1) between 1 and 2. So scaling rounds nothing, and its
// logarithm is an integer. Decoding is the same with the maximum in place of the sum.
//
// A sweep takes a *piece*: a whole sequence, or a part of a long one. hmm_tree.cl joins the parts.
//
// A state that falls below TINY is dropped, though later rows might prove it right. But if each number of u(t) A is at
// least SAFE, all that was dropped from u(t) is less than a rounding error in it. The first forward sweep checks that
// at every row. Where it fails, as in a left-to-right model, the sweep sets IS_WIDE, and that batch and the rest of the
// iteration are done in the numbers of hmm_wide.cl.

typedef struct {
  int first, length, index, count, sequence;
} Piece;

// Scratch is aligned to 16 bytes only.
typedef VECTOR __attribute__((aligned(16))) vec;
#define VECS (PADDED / WIDTH)

#if DECODES
#define JOIN(a, b) fmax(a, b)
#define JOIN_PRODUCT(a, b, c) fmax((a) * (b), c)
#else
#define JOIN(a, b) ((a) + (b))
#define JOIN_PRODUCT FMA
#endif

// A probability below TINY counts as 0. The backward sweep has their reciprocals, and sums of thousands of those must
// not overflow. EXPONENT_OF takes a total from 0 to a few thousand, and 2 to its negative is always finite.
// SAFE is 4 TINY for each of the most states, over the roundoff.
#if DOUBLES
#define TINY 0x1p-1000
#define SAFE 0x1p-935
#define LEAST_COUNT 1e-280
#define EXPONENT_OF(x) ((int)(as_long(x) >> 52) - 1023)
#define TWO_TO(n) as_double((ulong)((n) + 1023) << 52)
#define LN2 M_LN2
#else
#define TINY 0x1p-110f
#define SAFE 0x1p-74f
#define LEAST_COUNT 1e-27f
#define EXPONENT_OF(x) ((as_int(x) >> 23) - 127)
#define TWO_TO(n) as_float((uint)((n) + 127) << 23)
#define LN2 M_LN2_F
#endif

// The model as the sweeps read it, each part a list of vectors.
#define TRANSITIONS 0             // from each state; padded with ones, so that the padding is SAFE if the states are
#define ARRIVALS PADDED           // into each state
#define STARTS (2 * PADDED)       // one vector
#define BAND_BEGINS (STARTS + 1)  // for each state, a range of states with all that it comes from or goes to
#define BAND_ENDS (STARTS + 2)
#define VERDICT (STARTS + 3)
#define EMISSIONS (STARTS + 4)
#define PACKED(type, part) ((__global type*)(AT(real, packed) + (long)(part) * PADDED))
#define IS_WIDE (*PACKED(int, VERDICT))

#define INLINE static inline __attribute__((always_inline))

// A launch takes the items from `first_item` up to `end_item`.
#define ITEM_KERNEL __kernel __attribute__((reqd_work_group_size(ITEM_THREADS, 1, 1))) void
#define ITEMS long first_item, long end_item
#define FIND_ITEM                                  \
  const long item = first_item + get_global_id(0); \
  if (item >= end_item) return

// The first state from `other` on that has a transition to or from `state`, or else that state itself.
INLINE int band_edge(__global const real* transitions, int state, int other) {
  while (other != state && transitions[state * STATES + other] == 0 && transitions[other * STATES + state] == 0)
    other += other < state ? 1 : -1;
  return other;
}

// An item is a number of the packed model.
ITEM_KERNEL pack(ITEMS, BUFFER(model), BUFFER(packed), long symbols) {
  FIND_ITEM;
  const long vector = item / PADDED, state = item % PADDED;
  __global const real *const starts = AT(real, model), *const transitions = starts + STATES;
  real value = state >= STATES && vector < STATES;
  if (state < STATES) {
    if (vector < STATES)
      value = transitions[vector * STATES + state];
    else if (vector >= ARRIVALS && vector < ARRIVALS + STATES)
      value = transitions[state * STATES + vector - ARRIVALS];
    else if (vector == STARTS)
      value = starts[state];
    else if (vector == BAND_BEGINS)
      value = band_edge(transitions, state, 0);
    else if (vector == BAND_ENDS)
      value = band_edge(transitions, state, STATES - 1) + 1;
    else if (vector >= EMISSIONS)
      value = transitions[STATES * STATES + state * symbols + vector - EMISSIONS];
  }
  AT(real, packed)[item] = value >= TINY ? value : 0;
}

// The first state with the largest number.
INLINE int best_state(__global const real* vector) {
  int best = 0;
  for (int state = 1; state < STATES; ++state) best = vector[state] > vector[best] ? state : best;
  return best;
}

INLINE void make_certain(__global real* vector, int certain) {
  for (int state = 0; state < PADDED; ++state) vector[state] = state == certain;
}

INLINE real total_of(__global const real* vector) {
  real total = 0;
  for (int state = 0; state < STATES; ++state) total = JOIN(total, vector[state]);
  return total;
}

// The node of hmm_tree.cl for so many pieces from that one, of `pieces` in the batch. A leaf has its piece's number.
INLINE long node_of(long piece, int count, long pieces) {
  return count == 1 ? piece : pieces + piece + (1 << (31 - clz(count - 1)));
}
