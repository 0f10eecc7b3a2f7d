// The three ways to take a step, after Beamer, Asanovic and Patterson's direction-optimising search. Specialised by:
//   GRAIN   the neighbouring items that a work-item takes at a time
//   SPAN    the vertices that are one item of a pull: 1 or 32

// Those who share a step.
typedef struct {
  uint id, count;
} Crew;

#define SHARE(i, first, end, crew)                                                                            \
  for (size_t from = (first) + (size_t)(crew).id * GRAIN; from < (end); from += (size_t)(crew).count * GRAIN) \
    for (size_t i = from; i < min(from + GRAIN, (size_t)(end)); ++i)

INLINE Crew teams_of(Crew crew) {
  const Crew teams = {crew.id / TEAM, crew.count / TEAM};
  return teams;
}

INLINE uint bit_of(uint vertex) { return 1u << vertex % 32; }
INLINE bool holds(__global const uint* map, uint vertex) { return (map[vertex / 32] & bit_of(vertex)) != 0; }
INLINE uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

INLINE __global uint* map_of(Search search, uint side) { return search.maps + side * search.words; }

INLINE void record(Search search, Step step, uint vertex, uint parent) {
  search.levels[vertex] = step.level + 1;
  if (search.parents) search.parents[vertex] = parent;
}

// Whether this call was the one that set the vertex's bit. A work-item that is alone needs no atomic operation.
INLINE bool claim(__global uint* map, uint vertex, bool alone) {
  if (!alone) return (atomic_or(&map[vertex / 32], bit_of(vertex)) & bit_of(vertex)) == 0;
  map[vertex / 32] |= bit_of(vertex);
  return true;
}

// Follows every `stride`th arc, BURST at a time, so that their loads overlap.
INLINE void follow(Search search, Step step, __local Stage* stage, uint parent, ulong arc, ulong end, uint stride,
                   bool alone) {
  __global uint* const map = map_of(search, step.side);
  // While others write to the map, a plain look that saves a claim can only go to the older one.
  __global const uint* const known = alone ? map : map_of(search, step.side ^ 1);
  for (; arc < end; arc += BURST * stride) {
    uint targets[BURST];
    bool fresh[BURST];
#pragma unroll
    for (uint k = 0; k < BURST; ++k) targets[k] = arc + k * stride < end ? search.targets[arc + k * stride] : parent;
#pragma unroll
    for (uint k = 0; k < BURST; ++k) fresh[k] = targets[k] != parent && !holds(known, targets[k]);
#pragma unroll
    for (uint k = 0; k < BURST; ++k) fresh[k] = fresh[k] && claim(map, targets[k], alone);
#pragma unroll
    for (uint k = 0; k < BURST; ++k) {
      if (!fresh[k]) continue;
      record(search, step, targets[k], parent);
      queue(search, stage, targets[k]);
    }
  }
}

// From the frontier along its arcs.
INLINE void push(Search search, Step step, __local Stage* stage, Crew crew) {
  const bool alone = BURST == 1 && crew.count == 1;
  SHARE(i, step.light_first, step.light_end, crew) {
    const uint vertex = search.light[i];
    follow(search, step, stage, vertex, search.offsets[vertex], search.offsets[vertex + 1], 1, alone);
  }
  const Crew teams = teams_of(crew);
  for (size_t i = (size_t)step.heavy_first + teams.id; i < step.heavy_end; i += teams.count) {
    const uint2 piece = search.heavy[i];
    const ulong first = search.offsets[piece.x] + (ulong)piece.y * PIECE;
    const ulong end = min(first + PIECE, search.offsets[piece.x + 1]);
    follow(search, step, stage, piece.x, first + crew.id % TEAM, end, TEAM, alone);
  }
}

// The arcs that enter each vertex, and for any with more than PIECE of them, its pieces but the first.
typedef struct {
  __global const ulong* offsets;
  __global const uint* sources;
  __global const uint2* pieces;
  size_t piece_count;
} Reversed;

// Looks for a parent in one piece. A vertex that has been reached and has an arc to one that has not is in the
// frontier, so the frontier needs no map of its own. Of several pieces that find one, the first to claim it counts.
INLINE bool adopt(Search search, Step step, Reversed reversed, uint vertex, uint piece, uint lane, uint lanes) {
  const ulong first = reversed.offsets[vertex] + (ulong)piece * PIECE;
  const ulong end = min(first + PIECE, reversed.offsets[vertex + 1]);
  for (ulong arc = first + lane; arc < end; arc += lanes) {
    const uint source = reversed.sources[arc];
    if (!holds(map_of(search, step.side), source)) continue;
    const bool contested = reversed.offsets[vertex + 1] - reversed.offsets[vertex] > PIECE;
    if (contested && !claim(map_of(search, step.side ^ 1), vertex, false)) return false;
    record(search, step, vertex, source);
    return true;
  }
  return false;
}

// From the vertices not yet reached against their arcs. It reads one map and brings the other up to date.
INLINE void pull(Search search, Step step, Reversed reversed, __local Stage* stage, Crew crew) {
  __global const uint* const before = map_of(search, step.side);
  __global uint* const after = map_of(search, step.side ^ 1);
  uint count = 0;
  SHARE(i, 0, (search.vertices + SPAN - 1) / SPAN, crew) {
    const uint first = i * SPAN, word = first / 32, reached = before[word];
    const uint mine = ~0u >> (32 - min((uint)SPAN, search.vertices - first)) << first % 32;
    uint found = 0;
    for (uint open = mine & ~reached; open; open &= open - 1)
      if (adopt(search, step, reversed, word * 32 + lowest_bit(open), 0, 0, 1)) found |= open & -open;
    count += popcount(found);
    if (first % 32 == 0) found |= reached;
    if (found) atomic_or(&after[word], found);
  }
  const Crew teams = teams_of(crew);
  SHARE(i, 0, reversed.piece_count, teams) {
    const uint2 piece = reversed.pieces[i];
    const bool reached = holds(before, piece.x) || (atomic_or(&after[piece.x / 32], 0) & bit_of(piece.x)) != 0;
    count += !reached && adopt(search, step, reversed, piece.x, piece.y, crew.id % TEAM, TEAM);
  }
  if (count) LOCAL_ADD(&stage->sums[PULLED], count);
}

// Queues what the last pull found, which is all that the maps differ in.
INLINE void collect(Search search, Step step, __local Stage* stage, Crew crew) {
  SHARE(word, 0, search.words, crew) {
    uint found = map_of(search, step.side)[word] & ~map_of(search, step.side ^ 1)[word];
    for (; found; found &= found - 1) queue(search, stage, word * 32 + lowest_bit(found));
  }
}
