// A group first multiplies all the entries of its tile, FAN for each work-item, in the order of memory and with no
// regard to rows. Then each work-item adds up rows. So that a long row among short ones holds nobody up, the products
// are the base of a pyramid: each of its LEVELS holds the sums of FAN neighbours in the one below.

#define CAPACITY (THREADS * FAN)
#define LEVELS 3
#define PYRAMID (CAPACITY + THREADS + THREADS / FAN)
// One idle word after each 32 spreads a stride of FAN over all the banks.
#define PADDED(i) ((i) + (i) / 32)

INLINE real clfft_run_sum(__local const real* pyramid, uint i, uint end) {
  real sum = 0;
  for (; i < end; ++i) sum += pyramid[PADDED(i)];
  return sum;
}

INLINE real clfft_block_sum(__local const real* pyramid, uint first) {
  real sum = 0;
#pragma unroll
  for (uint k = 0; k < FAN; ++k) sum += pyramid[PADDED(first + k)];
  return sum;
}

// The ragged ends of a range come from one level, and its whole blocks from the next.
INLINE real clfft_range_sum(__local const real* pyramid, uint start, uint end) {
  real sum = 0;
  uint base = 0;
  for (uint level = 1, size = CAPACITY; level < LEVELS && end - start > 2 * FAN; ++level, base += size, size /= FAN) {
    const uint first_block = (start + FAN - 1) / FAN, end_block = end / FAN;
    sum += clfft_run_sum(pyramid, base + start, base + first_block * FAN) +
           clfft_run_sum(pyramid, base + end_block * FAN, base + end);
    start = first_block;
    end = end_block;
  }
  return sum + clfft_run_sum(pyramid, base + start, base + end);
}

KERNEL clfft_multiply(MULTIPLY_PARAMETERS CLFFT_USERDATA) {
  __local real pyramid[PADDED(PYRAMID) + 1];
  const clfft_tile tile = AT(const clfft_tile, tiles)[get_group_id(0)];
  __global const real* const values = AT(const real, values) + tile.first_entry;
  __global const uint* const indices = AT(const uint, indices) + tile.first_entry;
  __global const ushort* const ends = AT(const ushort, ends) + tile.first_result;
  const uint id = get_local_id(0);

  // Every load is under way before the first is needed, even those for the work-item's first row.
  uint columns[FAN];
  real products[FAN];
#pragma unroll
  for (uint k = 0; k < FAN; ++k) {
    const uint i = id + k * THREADS;
    columns[k] = i < tile.entries ? indices[i] : 0;
    products[k] = i < tile.entries ? values[i] : 0;
  }
  uint start = id > 0 && id < tile.rows ? ends[id - 1] : 0, end = id < tile.rows ? ends[id] : 0;
  // Past the tile's entries this may give anything; no row reaches a block that holds it.
#pragma unroll
  for (uint k = 0; k < FAN; ++k) products[k] *= AT(const real, x)[columns[k]];
#pragma unroll
  for (uint k = 0; k < FAN; ++k) pyramid[PADDED(id + k * THREADS)] = products[k];
  barrier(CLK_LOCAL_MEM_FENCE);

#if CLIMBS
  pyramid[PADDED(CAPACITY + id)] = clfft_block_sum(pyramid, id * FAN);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < THREADS / FAN) pyramid[PADDED(CAPACITY + THREADS + id)] = clfft_block_sum(pyramid, CAPACITY + id * FAN);
  barrier(CLK_LOCAL_MEM_FENCE);
#endif

  if (tile.rows == 0 && id == 0) AT(real, pieces)[tile.first_result] = clfft_range_sum(pyramid, 0, tile.entries);
  for (uint row = id; row < tile.rows; row += THREADS) {
    if (row != id) start = ends[row - 1], end = ends[row];
    const real sum = CLIMBS ? clfft_range_sum(pyramid, start, end) : clfft_run_sum(pyramid, start, end);
    clfft_finish(AT(real, y), tile.first_result + row, sum, alpha, beta CLFFT_PASS_USERDATA);
  }
}
