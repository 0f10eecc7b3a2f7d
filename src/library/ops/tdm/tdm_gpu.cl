// Appends to `next`, which has `made` ends, those that follow the ends from `from` up to `to`. Gives the new count.
// A work-item finds the range of one end. The group then writes all the ranges together, since one may be very long.
INLINE uint extend(const Stream* stream, const Ends* ends, uint from, uint to, const Type* type, __global uint2* next,
                   uint made, __local uint* shared) {
  __local uint *const sums = shared, *const end_slots = shared + THREADS, *const starts = shared + 2 * THREADS;
  const uint me = get_local_id(0);
  for (uint tile = from; tile < to; tile += THREADS) {
    uint sum = 0;
    if (tile + me < to) {
      const uint2 places = own_followers(stream, ends, tile + me);
      const uint end_slot = slot_from(stream, type, places.y);
      sum = end_slot - slot_from(stream, type, places.x);
      end_slots[me] = end_slot;
      starts[me] = end_at(stream, ends, tile + me).y;
    }
    sums[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint step = 1; step < THREADS; step *= 4) {
#pragma unroll
      for (uint back = step; back < 4 * step; back += step) sum += me >= back ? sums[me - back] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      sums[me] = sum;
      barrier(CLK_LOCAL_MEM_FENCE);
    }

    const uint total = sums[THREADS - 1];
    for (uint i = me; i < total; i += THREADS) {
      uint owner = 0;
#pragma unroll
      for (uint step = THREADS / 2; step > 0; step /= 2) owner += sums[owner + step - 1] <= i ? step : 0;
      next[made + i] = (uint2)(end_slots[owner] - (sums[owner] - i), starts[owner]);
    }
    made += total;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return made;
}

// The group loads a tile, and its first work-item, which alone is given the tally, walks it.
INLINE uint2 count_ends(const Stream* stream, const Ends* ends, uint from, uint to, uint2 tally, __local uint* shared) {
  __local uint *const places = shared, *const starts = shared + THREADS;
  const uint me = get_local_id(0);
  for (uint tile = from; tile < to; tile += THREADS) {
    if (tile + me < to) {
      const uint2 end = end_at(stream, ends, tile + me);
      places[me] = stream->places[end.x];
      starts[me] = end.y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint count = me == 0 ? min(to - tile, (uint)THREADS) : 0;
#pragma unroll 8
    for (uint i = 0; i < count; ++i) tally = tallied(tally, starts[i], places[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return tally;
}
