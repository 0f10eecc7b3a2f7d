// Shares the tiles of several passes among the work-groups of one launch. A group draws a ticket, which names a batch
// item, a pass and a tile. Tickets are in rounds, and in round r pass p has item r - p * lag. With two passes A and B,
// five items and a lag of 2:
//
//   round    0    1    2       3       4       5    6
//   tiles    A0   A1   A2 B0   A3 B1   A4 B2   B3   B4
//
// Each pass of each item has a counter. A tile waits until the pass before it has finished its item. Where items take
// turns in a few slots of scratch, the first pass also waits for the last one to leave its slot.
//
// So a group waits only for earlier tickets. Whoever drew those is running already, and the earliest of them waits for
// nobody: the launch ends however few groups the device runs at a time, and in whatever order it starts them.
//
// The program defines CLFFT_PASSES, CLFFT_TILES(pass) of one item, CLFFT_LAG, and CLFFT_FIRST_COUNTER, which leaves
// the tickets' own counter a cache line to itself.

typedef struct {
  uint item, pass, tile, slot;
} clfft_task;

// The rounds fall into phases. Each of the first adds a pass, and each of the last drops one.
inline clfft_task clfft_task_of(uint ticket, uint items) {
  const uint lag = min((uint)CLFFT_LAG, items / (CLFFT_PASSES - 1));
  uint round = 0, dropped = 0, width = 0;  // the last two count tiles
#pragma unroll
  for (int phase = 0; phase < 2 * CLFFT_PASSES - 1; ++phase) {
    if (phase < CLFFT_PASSES) {
      width += CLFFT_TILES(phase);
    } else {
      width -= CLFFT_TILES(phase - CLFFT_PASSES);
      dropped += CLFFT_TILES(phase - CLFFT_PASSES);
    }
    const uint rounds = phase == CLFFT_PASSES - 1 ? items - phase * lag : lag;
    if (ticket < rounds * width) {
      round += ticket / width;
      ticket = dropped + ticket % width;
      break;
    }
    ticket -= rounds * width;
    round += rounds;
  }
  uint pass = 0;
#pragma unroll
  for (; pass < CLFFT_PASSES - 1 && ticket >= CLFFT_TILES(pass); ++pass) ticket -= CLFFT_TILES(pass);
  const clfft_task task = {round - pass * lag, pass, ticket, 0};
  return task;
}

inline __global uint* clfft_counter(__global uint* counters, uint item, uint pass) {
  return counters + CLFFT_FIRST_COUNTER + item * CLFFT_PASSES + pass;
}

// A counter is counted by the tiles of its pass, and then by those that have waited for them.
inline uint clfft_counts(uint pass) { return CLFFT_TILES(pass) + CLFFT_TILES((pass + 1) % CLFFT_PASSES); }

// By one work-item, before a barrier.
inline clfft_task clfft_begin_task(__global uint* counters, uint items, uint slots) {
  clfft_task task = clfft_task_of(clfft_draw(counters, get_num_groups(0)), items);
  task.slot = slots > 0 ? task.item % slots : task.item;
  if (task.pass > 0 || task.slot != task.item) {
    const uint item = task.pass > 0 ? task.item : task.item - slots;
    const uint pass = (task.pass > 0 ? task.pass : CLFFT_PASSES) - 1;
    clfft_acquire(clfft_counter(counters, item, pass), CLFFT_TILES(pass), clfft_counts(pass));
  }
  return task;
}

// By one work-item, after a barrier.
inline void clfft_end_task(__global uint* counters, uint items, uint slots, clfft_task task) {
  if (task.pass < CLFFT_PASSES - 1 || (slots > 0 && task.item + slots < items))
    clfft_release(clfft_counter(counters, task.item, task.pass), clfft_counts(task.pass));
}
