// A *turn* takes `turn_ends` ends of one level, and a launch takes some turns of each of its episodes. An episode's
// scratch is four words that pass from one launch to the next, and then two lists of `capacity` ends.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void count_episodes(
    BUFFER(types), BUFFER(directories), BUFFER(places), BUFFER(moments), BUFFER(followers), BUFFER(episodes),
    BUFFER(counts), BUFFER(scratch), long type_count, long row_length, long capacity, long turn_ends, long level_turns,
    long first_episode, long first_turn, long end_turn) {
  __local uint shared[3 * THREADS];
  const Stream stream = {AT(uint, directories), AT(uint, places), AT(uint, moments), AT(uint2, followers)};
  const long episode = first_episode + get_group_id(0);
  __global const uint* const row = AT(uint, episodes) + episode * row_length;
  __global uint2* const kept = AT(uint2, scratch) + get_group_id(0) * (2 + 2 * capacity);
  __global uint2* const lists = kept + 2;

  // The episode's length as far as it is known; the ends of this level; and those made of the next, or the tally.
  uint length = 0, have = 0;
  uint2 made = 0;
  if (first_turn > 0) length = kept[0].x, have = kept[0].y, made = kept[1];
  while (length < min(row_length, end_turn / level_turns + 2) && row[length] < type_count) ++length;
  if (first_turn == 0 && length > 0) made.x = AT(Type, types)[row[0]].events;
  barrier(CLK_GLOBAL_MEM_FENCE);

  for (long turn = first_turn; turn < min(end_turn, length * level_turns); ++turn) {
    const uint level = turn / level_turns + 1, from = turn % level_turns * turn_ends;
    if (from == 0) have = made.x, made = 0;
    const uint to = min((long)have, from + turn_ends);
    const Ends ends = {lists + level % 2 * capacity, level == 1, AT(Type, types)[row[0]].first_slot, have};
    const Type type = AT(Type, types)[row[min(level, length - 1)]];
    made.x = extend(&stream, &ends, from, level < length ? to : 0, &type, lists + (level + 1) % 2 * capacity, made.x,
                    shared);
    made = count_ends(&stream, &ends, from, level < length ? 0 : to, made, shared);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }

  if (get_local_id(0) == 0) {
    kept[0] = (uint2)(length, have), kept[1] = made;
    AT(ulong, counts)[episode] = made.x;
  }
}
