// Appends to `next`, which has `made` ends, those that follow the ends from `from` up to `to`. Gives the new count.
INLINE uint extend(const Stream* stream, const Ends* ends, uint from, uint to, const Type* type, __global uint2* next,
                   uint made, __local uint* shared) {
  for (uint i = from; i < to; ++i) {
    const uint2 places = own_followers(stream, ends, i);
    const uint start = end_at(stream, ends, i).y;
    uint slot = slot_from(stream, type, places.x);
    // Whether an end has one follower or none cannot be predicted, so the first is stored either way.
    next[made] = (uint2)(slot, start);
    made += stream->places[slot] < places.y;
    while (stream->places[++slot] < places.y) next[made++] = (uint2)(slot, start);
  }
  return made;
}

INLINE uint2 count_ends(const Stream* stream, const Ends* ends, uint from, uint to, uint2 tally, __local uint* shared) {
  for (uint i = from; i < to; ++i) {
    const uint2 end = end_at(stream, ends, i);
    tally = tallied(tally, end.y, stream->places[end.x]);
  }
  return tally;
}
