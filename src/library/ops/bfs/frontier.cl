// The state of a search, and how the vertices that it finds become the next frontier. Specialised by these:
//   SERIAL        1 where a group is one work-item
//   LIGHT         a vertex with no more arcs is one work-item's, and any other is cut into pieces
//   PIECE, TEAM   the arcs of a piece, and the work-items that share it
//   STAGE         the vertices that a group gathers before it queues them
//   ARC_SHIFT     arcs are tallied in units of 2^ARC_SHIFT, so that 32 bits hold them all

#define INLINE static inline __attribute__((always_inline))

#if SERIAL
#define SYNC()
#define LOCAL_ADD(p, n) ((*(p) += (n)) - (n))
#else
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define LOCAL_ADD(p, n) atomic_add(p, n)
#endif

// Counters that only ever grow: the ends of the two queues, the arcs of all that was queued, and what pulls have found.
enum { LIGHT_END, HEAVY_END, ARCS, PULLED, TALLIES };

enum { DONE, PUSH, PULL, COLLECT };

// What the next step is to do. The host reads the first word, to learn whether the search is over.
typedef struct {
  uint action;
  int level;                                // of the frontier
  uint side;                                // which of the two maps is up to date; the other is a subset of it
  uint light_first, heavy_first;            // the frontier is what the queues hold from here to their ends
  uint light_end, heavy_end, arcs, pulled;  // the tallies before this step
  uint breadth;                             // of the frontier, in vertices or pieces
  uint work;                                // of a push, in turns of one work-item
} Step;

typedef struct {
  uint vertices, words;
  __global const ulong* offsets;
  __global const uint* targets;
  __global int *levels, *parents;
  __global Step* step;
  volatile __global uint* tallies;
  __global uint* maps;  // two, with a bit for each vertex that has been reached
  // No vertex enters a queue twice, so they never wrap.
  __global uint* light;
  __global uint2* heavy;  // a vertex, and the number of a piece
} Search;

#define SEARCH_PARAMETERS \
  long vertices, BUFFER(offsets), BUFFER(targets), BUFFER(levels), BUFFER(parents), BUFFER(scratch)
#define SEARCH()                                                                                             \
  search_in(AT(uint, scratch), vertices, AT(const ulong, offsets), AT(const uint, targets), AT(int, levels), \
            parents_buffer ? AT(int, parents) : 0)

INLINE Search search_in(__global uint* scratch, uint vertices, __global const ulong* offsets,
                        __global const uint* targets, __global int* levels, __global int* parents) {
  const uint words = (vertices + 31) / 32;
  __global uint* const maps = scratch + HEADER_WORDS;
  __global uint* const light = maps + 2 * words;
  const Search search = {vertices,
                         words,
                         offsets,
                         targets,
                         levels,
                         parents,
                         (__global Step*)scratch,
                         maps - TALLIES,
                         maps,
                         light,
                         (__global uint2*)(light + 32 * (size_t)words)};
  return search;
}

// Member by member: rusticl 22.3 crashes on the copy of a whole struct, and corrupts one that a loop indexes by words.
#define COPY_STEP(to, from)                                                                                         \
  ((to).action = (from).action, (to).level = (from).level, (to).side = (from).side,                                 \
   (to).light_first = (from).light_first, (to).heavy_first = (from).heavy_first, (to).light_end = (from).light_end, \
   (to).heavy_end = (from).heavy_end, (to).arcs = (from).arcs, (to).pulled = (from).pulled,                         \
   (to).breadth = (from).breadth, (to).work = (from).work)

INLINE Step load_step(Search search) {
  Step step;
  COPY_STEP(step, *search.step);
  return step;
}

INLINE void store_step(Search search, Step step) { COPY_STEP(*search.step, step); }

INLINE ulong degree_of(Search search, uint vertex) { return search.offsets[vertex + 1] - search.offsets[vertex]; }

INLINE uint pieces_of(ulong degree) { return degree <= LIGHT ? 0 : (degree + PIECE - 1) / PIECE; }

INLINE void write_pieces(Search search, uint place, uint vertex, uint pieces) {
#pragma unroll 1  // it is inlined many times, and unrolled would double the time to compile
  for (uint piece = 0; piece < pieces; ++piece) search.heavy[place + piece] = (uint2)(vertex, piece);
}

INLINE void queue_directly(Search search, uint vertex) {
  const ulong degree = degree_of(search, vertex);
  const uint pieces = pieces_of(degree);
  atomic_add(&search.tallies[ARCS], (uint)(degree >> ARC_SHIFT));
  if (pieces == 0)
    search.light[atomic_inc(&search.tallies[LIGHT_END])] = vertex;
  else
    write_pieces(search, atomic_add(&search.tallies[HEAVY_END], pieces), vertex, pieces);
}

// A group's finds wait here, so that all of them cost one addition to each tally.
typedef struct {
  uint count, sums[TALLIES], places[TALLIES], vertices[STAGE];
} Stage;

INLINE void clear_stage(__local Stage* stage) {
  if (get_local_id(0) == 0) {
    stage->count = 0;
    for (int tally = 0; tally < TALLIES; ++tally) stage->sums[tally] = 0;
  }
  SYNC();
}

// The whole group calls this.
INLINE void flush_stage(Search search, __local Stage* stage) {
  const uint id = get_local_id(0), threads = get_local_size(0);
  SYNC();
  const uint count = min(stage->count, (uint)STAGE);
  uint light = 0, heavy = 0;
  ulong arcs = 0;
  for (uint i = id; i < count; i += threads) {
    const ulong degree = degree_of(search, stage->vertices[i]);
    light += degree <= LIGHT;
    heavy += pieces_of(degree);
    arcs += degree;
  }
  uint light_place = light ? LOCAL_ADD(&stage->sums[LIGHT_END], light) : 0;
  uint heavy_place = heavy ? LOCAL_ADD(&stage->sums[HEAVY_END], heavy) : 0;
  if (arcs) LOCAL_ADD(&stage->sums[ARCS], (uint)(arcs >> ARC_SHIFT));
  SYNC();
  for (uint tally = id; tally < TALLIES; tally += threads) {
    stage->places[tally] = stage->sums[tally] ? atomic_add(&search.tallies[tally], stage->sums[tally]) : 0;
    stage->sums[tally] = 0;
  }
  if (id == 0) stage->count = 0;
  SYNC();
  light_place += stage->places[LIGHT_END];
  heavy_place += stage->places[HEAVY_END];
  for (uint i = id; i < count; i += threads) {
    const uint vertex = stage->vertices[i], pieces = pieces_of(degree_of(search, vertex));
    if (pieces == 0) search.light[light_place++] = vertex;
    write_pieces(search, heavy_place, vertex, pieces);
    heavy_place += pieces;
  }
}

INLINE void queue(Search search, __local Stage* stage, uint vertex) {
#if SERIAL
  if (stage->count == STAGE) flush_stage(search, stage);
  stage->vertices[stage->count++] = vertex;
#else
  const uint place = atomic_inc(&stage->count);
  if (place < STAGE)
    stage->vertices[place] = vertex;
  else
    queue_directly(search, vertex);
#endif
}
