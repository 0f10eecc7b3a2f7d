// Numbers with an exponent of their own, and what the other files do to vectors of them. They have the range of
// logarithms, but as many digits for a state that lags far behind as for the one that leads. Nothing is scaled.

typedef struct UNPADDED {
  real fraction;
  long exponent;
} Wide;

#define ZERO_EXPONENT (-(1L << 56))

// x times 2 to the exponent. The fraction is from 1 to 2, or less for a subnormal x.
INLINE Wide widen(real x, long exponent) {
  const int shift = EXPONENT_OF(x);
  const Wide wide = {x > 0 ? x * TWO_TO(-shift) : 0, x > 0 ? exponent + shift : ZERO_EXPONENT};
  return wide;
}

// Over 2 to the exponent.
INLINE real narrow(Wide x, long exponent) {
  return x.fraction * TWO_TO((int)max(x.exponent - exponent, (long)EXPONENT_OF((real)0)));
}

INLINE Wide times(Wide a, Wide b) {
  const Wide product = {a.fraction * b.fraction, a.exponent + b.exponent};
  return product;
}

INLINE Wide over(real a, Wide b) { return widen(b.fraction > 0 ? a / b.fraction : 0, -b.exponent); }

INLINE Wide join(Wide a, Wide b) {
  const long top = max(a.exponent, b.exponent);
  const Wide joined = {JOIN(narrow(a, top), narrow(b, top)), top};
  return joined;
}

INLINE bool exceeds(Wide a, Wide b) {
  const long top = max(a.exponent, b.exponent);
  return narrow(a, top) > narrow(b, top);
}

// In scratch, one takes the room of two reals. Beside a float's 23 bits there are 41 for the exponent, which is enough
// for the most rows with the least probabilities.
#if DOUBLES
typedef long2 Stored;
INLINE Wide load(Stored x) {
  const Wide wide = {as_double(x.x), x.y};
  return wide;
}
INLINE Stored stored(Wide x) {
  x = widen(x.fraction, x.exponent);
  return (long2)(as_long(x.fraction), x.exponent);
}
#else
typedef long Stored;
INLINE Wide load(Stored x) {
  const Wide wide = {x == LONG_MIN ? 0 : as_float(((int)x & 0x7fffff) | 0x3f800000),
                     x == LONG_MIN ? ZERO_EXPONENT : x >> 23};
  return wide;
}
INLINE Stored stored(Wide x) {
  x = widen(x.fraction, x.exponent);
  return x.fraction > 0 ? (long)((ulong)x.exponent << 23) | (as_int(x.fraction) & 0x7fffff) : LONG_MIN;
}
#endif

#define WIDE(list, vector) (AT(Stored, list) + (vector) * PADDED)

// The model is read as it was given, since the packed one lacks what is below TINY.
#define START(state) widen((state) < STATES ? AT(real, model)[state] : 0, 0)
#define TRANSITION(from, to) widen(AT(real, model)[(1 + (from)) * STATES + (to)], 0)
#define EMISSION(state, symbol) \
  widen((state) < STATES ? AT(real, model)[(1 + STATES) * STATES + (state) * symbols + (symbol)] : 0, 0)
#define FOR_BAND(other, state) \
  for (int other = PACKED(real, BAND_BEGINS)[state], end = PACKED(real, BAND_ENDS)[state]; other < end; ++other)

INLINE Wide wide_dot(__global const Stored* a, __global const Stored* b, int b_stride) {
  Wide sum = widen(0, 0);
  for (int k = 0; k < STATES; ++k) sum = join(sum, times(load(a[k]), load(b[k * b_stride])));
  return sum;
}

// The first state at which the product of two vectors is largest.
INLINE int wide_best_state(__global const Stored* a, __global const Stored* b) {
  int best = 0;
  for (int k = 1; k < STATES; ++k)
    best = exceeds(times(load(a[k]), load(b[k])), times(load(a[best]), load(b[best]))) ? k : best;
  return best;
}

INLINE void wide_make_certain(__global Stored* vector, int certain) {
  for (int state = 0; state < PADDED; ++state) vector[state] = stored(widen(state == certain, 0));
}

// Gives the score. A wide *exit* is b(t), the probability of the later rows from each state, over the sequence's.
INLINE real wide_conclude(__global const Stored* last, __global Stored* entry, __global Stored* exit) {
  Wide total = widen(0, 0);
  for (int state = 0; state < STATES; ++state) total = join(total, load(last[state]));
  wide_make_certain(entry, 0);
  for (int state = 0; state < PADDED; ++state) exit[state] = stored(over(1, total));
  if (DECODES) wide_make_certain(exit, wide_best_state(last, exit));
  return total.fraction > 0 ? total.exponent * LN2 + log(total.fraction) : -INFINITY;
}

INLINE void wide_carry(__global const Stored* vector, __global const Stored* rows, __global Stored* product) {
  for (int j = 0; j < PADDED; ++j) product[j] = stored(j < STATES ? wide_dot(vector, rows + j, PADDED) : widen(0, 0));
}

// From a node's entry and exit, the two vectors in its middle.
INLINE void wide_descend(__global const Stored* first, __global const Stored* left, __global const Stored* right,
                         __global const Stored* last, __global Stored* entry, __global Stored* exit) {
  wide_carry(first, left, entry);
  for (int i = 0; i < PADDED; ++i) exit[i] = stored(i < STATES ? wide_dot(right + i * PADDED, last, 1) : widen(0, 0));
  if (!DECODES) return;
  const int state = wide_best_state(entry, exit);
  wide_make_certain(entry, state);
  wide_make_certain(exit, state);
}
