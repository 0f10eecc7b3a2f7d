// A group counts one episode. At level k it has the list of *ends*: the events at which the episode's first k types
// can end, each with the latest moment at which such an occurrence starts. Those moments rise along the list, so an
// event of the next type is best reached from the last end that it may follow. Hence each end passes its moment to a
// range of slots that no other end has, and the next list is those ranges one after another. The last list is walked
// once, and the occurrences that do not overlap are counted. stream.hpp explains the tables.

typedef struct {
  uint first_slot, events, directory, shift;
} Type;

typedef struct {
  __global const uint *directories, *places, *moments;
  __global const uint2* followers;
} Stream;

// The first list is all the events of a type, and is not stored.
typedef struct {
  __global const uint2* stored;  // slots and moments
  bool is_first;
  uint first_slot, count;
} Ends;

#define INLINE static inline __attribute__((always_inline))

INLINE uint2 end_at(const Stream* stream, const Ends* ends, uint i) {
  return ends->is_first ? (uint2)(ends->first_slot + i, stream->moments[ends->first_slot + i]) : ends->stored[i];
}

// The places that may follow end i, and not yet the end after it.
INLINE uint2 own_followers(const Stream* stream, const Ends* ends, uint i) {
  const uint2 all = stream->followers[end_at(stream, ends, i).x];
  if (i + 1 == ends->count) return all;
  return (uint2)(all.x, min(all.y, stream->followers[end_at(stream, ends, i + 1).x].x));
}

// The type's first slot with a place from `place` up. The last four candidates are compared without a branch.
INLINE uint slot_from(const Stream* stream, const Type* type, uint place) {
  __global const uint* const entry = stream->directories + type->directory + (place >> type->shift);
  uint low = entry[0], high = entry[1];
  while (high - low > 4) {
    const uint middle = (low + high) / 2;
    if (stream->places[middle] < place)
      low = middle + 1;
    else
      high = middle;
  }
  __global const uint* const places = stream->places + low;
  return low + (places[0] < place) + (places[1] < place) + (places[2] < place) + (places[3] < place);
}

// A tally is the occurrences counted, and the place at which the last one ended.
INLINE uint2 tallied(uint2 tally, uint start, uint place) {
  return start >= tally.y ? (uint2)(tally.x + 1, place) : tally;
}
