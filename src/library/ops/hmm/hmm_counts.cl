// The expected counts, and the model that they make. Every sum has a fixed order, so every run gives the same bits.

ITEM_KERNEL clear(ITEMS, BUFFER(numbers)) {
  FIND_ITEM;
  AT(real, numbers)[item] = 0;
}

// The transitions' counts over a block of rows are A times the product of two tall matrices. An item is TALL states by
// one vec of a block's.
#define TALL (PADDED % 8 == 0 ? 8 : 4)
ITEM_KERNEL pairs(ITEMS, BUFFER(packed), BUFFER(befores), BUFFER(afters), BUFFER(blocks), long rows, long block_rows) {
  FIND_ITEM;
  if (IS_WIDE) return;
  const long block = item / (VECS * PADDED / TALL);
  const int column = item % VECS, top = item / VECS % (PADDED / TALL) * TALL;
  const int count = min(block_rows, rows - block * block_rows);
  typedef real4 __attribute__((aligned(16))) four;
  __global const four* const befores = (__global const four*)(AT(real, befores) + block * block_rows * PADDED + top);
  __global const vec* const afters = AT(vec, afters) + block * block_rows * VECS + column;
  VECTOR sums[TALL];
#pragma unroll
  for (int i = 0; i < TALL; ++i) sums[i] = 0;
#pragma unroll 4
  for (int row = 0; row < count; ++row) {
    const VECTOR after = afters[row * VECS];
#pragma unroll
    for (int i = 0; i < TALL; i += 4) {
      const real4 before = befores[row * (PADDED / 4) + i / 4];
      sums[i] = FMA((VECTOR)(before.x), after, sums[i]);
      sums[i + 1] = FMA((VECTOR)(before.y), after, sums[i + 1]);
      sums[i + 2] = FMA((VECTOR)(before.z), after, sums[i + 2]);
      sums[i + 3] = FMA((VECTOR)(before.w), after, sums[i + 3]);
    }
  }
#pragma unroll
  for (int i = 0; i < TALL; ++i)
    AT(vec, blocks)[(block * PADDED + top + i) * VECS + column] = sums[i] * PACKED(vec, TRANSITIONS + top + i)[column];
}

// One level of a tree that adds `count` arrays of `size` numbers into the first. That one comes last, since it may
// hold the large sum of earlier batches. An item is a number of a result.
ITEM_KERNEL fold(ITEMS, BUFFER(arrays), long count, long size, long stride) {
  FIND_ITEM;
  const long first = item / size * FAN * stride;
  __global real* const target = AT(real, arrays) + first * size + item % size;
  real sum = 0;
#pragma unroll 8
  for (int i = min((long)FAN, (count - first + stride - 1) / stride) - 1; i >= 0; --i) sum += target[i * stride * size];
  *target = sum;
}

// An item is a vec of a sum: of posteriors in the given order, or without one of such sums, which are added to a
// symbol's counts.
ITEM_KERNEL gather(ITEMS, BUFFER(sums), BUFFER(order), BUFFER(source), BUFFER(target)) {
  FIND_ITEM;
  __global const uint* const sum = AT(uint, sums) + 3 * (item / VECS);
  __global const vec* const source = AT(vec, source) + item % VECS;
  __global vec* const target = AT(vec, target) + (long)sum[2] * VECS + item % VECS;
  const uint begin = sum[0], end = sum[1];
  VECTOR total = 0;
  if (order_buffer) {
#pragma unroll 8
    for (uint i = begin; i < end; ++i) total += source[(long)AT(uint, order)[i] * VECS];
    *target = total;
  } else {
#pragma unroll 8
    for (uint i = begin; i < end; ++i) total += source[(long)i * VECS];
    *target += total;
  }
}

// An item is a row of the model. Counts below LEAST_COUNT are too near to those that were dropped to be trusted.
ITEM_KERNEL update(ITEMS, BUFFER(model), BUFFER(transitions), BUFFER(emissions), BUFFER(scores), BUFFER(history),
                   long symbols, long iteration) {
  FIND_ITEM;
  if (item == 0 && history_buffer) AT(real, history)[iteration] = AT(real, scores)[0];
  const bool emits = item > STATES;
  const long state = emits ? item - STATES - 1 : item - 1, length = emits ? symbols : STATES, step = emits ? PADDED : 1;
  __global real* const row = AT(real, model) + (emits ? (STATES + 1) * STATES + state * symbols : item * STATES);
  __global const real* const counts = emits       ? AT(real, emissions) + state
                                      : item == 0 ? AT(real, emissions) + symbols * PADDED
                                                  : AT(real, transitions) + state * PADDED;
  real total = 0;
  for (long start = 0; start < length; start += 1024) {
    real part = 0;
#pragma unroll 8
    for (long i = start; i < min(start + 1024, length); ++i) part += counts[i * step];
    total += part;
  }
  if (total < LEAST_COUNT) return;
  for (long i = 0; i < length; ++i) row[i] = counts[i * step] / total;
}
