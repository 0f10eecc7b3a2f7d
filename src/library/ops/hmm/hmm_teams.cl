// A team of several work-items, on a GPU: each holds four states, and passes them to the others through local memory.
// There are two copies, used in turn, so that a step needs one barrier. A spare quad puts teams in different banks.
#define DECLARE_TEAM                       \
  __local real4 quads[2][TEAMS][VECS + 1]; \
  __local int team_steps[TEAMS]
#define TEAM_STEPS(steps) most_steps(team_steps, steps)
#define QUADS __local const real4*

// Lets the team read all of a vector.
#define SHARE(own, step)                                                     \
  FOR_CHUNKS(c) quads[(step) & 1][get_local_id(0) / LANES][OWN(c)] = own[c]; \
  barrier(CLK_LOCAL_MEM_FENCE)
#define SHARED(step) quads[(step) & 1][get_local_id(0) / LANES]

// All the teams of a group must come to each barrier.
INLINE int most_steps(__local int* team_steps, int steps) {
  if (get_local_id(0) % LANES == 0) team_steps[get_local_id(0) / LANES] = steps;
  barrier(CLK_LOCAL_MEM_FENCE);
  int most = 0;
  for (int team = 0; team < TEAMS; ++team) most = max(most, team_steps[team]);
  return most;
}
