// A search is `start`, and then `steer` and `expand` in turns. The device decides what each turn does, so the host can
// enqueue many without looking. Specialised by these:
//   THREADS, WALKERS   the work-items in a group of `expand`, and in the one group of `steer`
//   WALK_WORK          the most work of a step that this one group takes on itself

#define KERNEL(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void

// One launch walks no further, so that a display's watchdog never sees it.
#define WALK_LEVELS 8192

KERNEL(THREADS) start(SEARCH_PARAMETERS, long source) {
  const Search search = SEARCH();
  const Crew crew = {get_global_id(0), get_global_size(0)};
  SHARE(word, 0, search.words, crew) {
    map_of(search, 0)[word] = word == source / 32 ? bit_of(source) : 0;
    map_of(search, 1)[word] = 0;
  }
  SHARE(vertex, 0, search.vertices, crew) {
    search.levels[vertex] = vertex == source ? 0 : -1;
    if (search.parents) search.parents[vertex] = vertex == source ? source : -1;
  }
  if (crew.id == 0) {
    const Step step = {COLLECT};
    store_step(search, step);
    for (int tally = 0; tally < TALLIES; ++tally) search.tallies[tally] = 0;
    queue_directly(search, source);
  }
}

// Pulling goes on while the frontier is more than an 18th of the graph, or is growing fast.
INLINE Step after_pull(Search search, Step step) {
  const uint pulled = search.tallies[PULLED], found = pulled - step.pulled;
  step.action = found == 0 ? DONE : found > search.vertices / 18 || found / 2 > step.breadth ? PULL : COLLECT;
  step.level += 1;
  step.side ^= 1;
  step.pulled = pulled;
  step.breadth = found;
  return step;
}

// It begins when the frontier has more than a 15th as many arcs as were never queued, and enough to repay a look at
// every vertex.
INLINE Step after_queueing(Search search, Step step, uint all_arcs) {
  const bool pushed = step.action == PUSH;
  const uint arcs_before = step.arcs;
  step.level += pushed;
  step.light_first = step.light_end;
  step.heavy_first = step.heavy_end;
  step.light_end = search.tallies[LIGHT_END];
  step.heavy_end = search.tallies[HEAVY_END];
  step.arcs = search.tallies[ARCS];
  const uint light = step.light_end - step.light_first, heavy = step.heavy_end - step.heavy_first;
  const uint arcs = step.arcs - arcs_before;
  const bool broad = arcs > (all_arcs - step.arcs) / 15 && arcs > search.vertices / 16 >> ARC_SHIFT;
  step.breadth = add_sat(light, heavy);
  step.work = convert_uint_sat(light + (ulong)heavy * TEAM + ((ulong)arcs << ARC_SHIFT) / 4);
  step.action = step.breadth == 0 ? DONE : pushed && broad ? PULL : PUSH;
  return step;
}

// Chooses the next step. While the frontier is narrow it also takes it, for a barrier costs far less than a launch.
KERNEL(WALKERS) steer(SEARCH_PARAMETERS, long all_arcs) {
  __local Stage stage;
  const Search search = SEARCH();
  const Crew crew = {get_local_id(0), WALKERS};
  Step step = load_step(search);
  if (step.action == PULL)
    step = after_pull(search, step);
  else if (step.action != DONE)
    step = after_queueing(search, step, all_arcs >> ARC_SHIFT);
  clear_stage(&stage);
  for (int walked = 0; walked < WALK_LEVELS && step.action == PUSH && step.work <= WALK_WORK; ++walked) {
    push(search, step, &stage, crew);
    flush_stage(search, &stage);
    step = after_queueing(search, step, all_arcs >> ARC_SHIFT);
    SYNC();
  }
  if (crew.id == 0) store_step(search, step);
}

KERNEL(THREADS) expand(SEARCH_PARAMETERS, BUFFER(entries), BUFFER(sources), BUFFER(pieces), long piece_count) {
  __local Stage stage;
  const Search search = SEARCH();
  const Reversed reversed = {AT(const ulong, entries), AT(const uint, sources), AT(const uint2, pieces), piece_count};
  const Crew crew = {get_global_id(0), get_global_size(0)};
  const Step step = load_step(search);
  clear_stage(&stage);
  if (step.action == PUSH) push(search, step, &stage, crew);
  if (step.action == PULL) pull(search, step, reversed, &stage, crew);
  if (step.action == COLLECT) collect(search, step, &stage, crew);
  flush_stage(search, &stage);
}
