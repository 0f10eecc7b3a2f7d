// The first centres. k-means++ draws each point with a chance in proportion to its *weight*, its squared distance from
// the nearest centre so far. The draw is a race: each point gets a random time from an exponential distribution, and
// the greatest weight / time wins. That needs no running sum, and so does not depend on how a device divides the work.

// Steele, Lea and Flood's SplitMix64.
INLINE ulong clfft_random(ulong seed, ulong index) {
  ulong z = seed + (index + 1) * 0x9E3779B97F4A7C15UL;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
  z = (z ^ z >> 27) * 0x94D049BB133111EBUL;
  return z ^ z >> 31;
}

INLINE real clfft_distance(__global const real* points, long point, __global const real* centres,
                           long centre CLFFT_USERDATA) {
  real4 squares = 0;
#pragma unroll 4
  for (int q = 0; q < QUADS; ++q) {
    const real4 difference = clfft_point_quad(points, point, q, clfft_is_aligned(points) CLFFT_PASS_USERDATA) -
                             clfft_centre_quad(centres, centre, q);
    squares = FMA(difference, difference, squares);
  }
  return clfft_quad_sum(squares);
}

// Leaves the group's winner first in both arrays. Of equals, the lowest point wins.
INLINE void clfft_race(real speed, int point, __local real* speeds, __local int* winners) {
  const uint id = get_local_id(0);
  speeds[id] = speed, winners[id] = point;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint width = THREADS / 2; width > 0; width /= 2) {
    const uint other = id + width;
    if (id < width && (speeds[other] > speeds[id] || (speeds[other] == speeds[id] && winners[other] < winners[id])))
      speeds[id] = speeds[other], winners[id] = winners[other];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// For the centre numbered `drawn`. The labels say which centre is nearest, so a run that `resumes` can find the weights
// again, which were in scratch.
KERNEL clfft_weigh(STATE, long drawn, long resumes, long seed CLFFT_USERDATA) {
  __local real speeds[THREADS];
  __local int winners[THREADS];
  __global const real *const points = AT(const real, points), *const centres = AT(const real, centres);
  const ulong own_seed = clfft_random(seed, drawn);
  const long group = get_group_id(0), end = min((group + 1) * SEEDING_SHARE, (long)POINTS);
  real fastest = -1;
  int winner = 0;
  for (long point = group * SEEDING_SHARE + get_local_id(0); point < end; point += THREADS) {
    real weight = 1;
    if (drawn > 0) {
      weight = clfft_distance(points, point, centres, drawn - 1 CLFFT_PASS_USERDATA);
      real before = INFINITY;
      if (drawn > 1 && resumes)
        before = clfft_distance(points, point, centres,
                                clamp((long)AT(int, labels)[point], 0L, drawn - 2) CLFFT_PASS_USERDATA);
      else if (drawn > 1)
        before = SCRATCH(real, WEIGHTS)[point];
      if (before <= weight)
        weight = before;
      else
        AT(int, labels)[point] = drawn - 1;
      SCRATCH(real, WEIGHTS)[point] = weight;
    }
    // The time is at least `fraction`, which rules most points out without a logarithm.
    const real fraction = (real)(long)((clfft_random(own_seed, point) >> 11) + 1) * (real)0x1p-53f;
    if (2 * weight <= fastest * fraction) continue;
    const real speed = weight / -log1p(-fraction);
    if (speed > fastest) fastest = speed, winner = point;
  }
  clfft_race(fastest, winner, speeds, winners);
  if (get_local_id(0) == 0) SCRATCH(real, SPEEDS)[group] = speeds[0], SCRATCH(int, WINNERS)[group] = winners[0];
}

INLINE void clfft_take(__global real* centres, long centre, __global const real* points, long point CLFFT_USERDATA) {
  for (int f = get_local_id(0); f < FEATURES; f += THREADS)
    centres[centre * FEATURES + f] = CLFFT_LOAD(points, point * LEADING + f);
}

KERNEL clfft_take_winner(STATE, long drawn CLFFT_USERDATA) {
  __local real speeds[THREADS];
  __local int winners[THREADS];
  real fastest = -1;
  int winner = 0;
  for (int i = get_local_id(0); i < SEEDING_GROUPS; i += THREADS)
    if (SCRATCH(real, SPEEDS)[i] > fastest) fastest = SCRATCH(real, SPEEDS)[i], winner = SCRATCH(int, WINNERS)[i];
  clfft_race(fastest, winner, speeds, winners);
  clfft_take(AT(real, centres), drawn, AT(const real, points), winners[0] CLFFT_PASS_USERDATA);
  if (get_local_id(0) == 0) AT(int, status)[0] = 0, AT(int, status)[1] = POINTS;
}

KERNEL clfft_take_first(STATE CLFFT_USERDATA) {
  clfft_take(AT(real, centres), get_group_id(0), AT(const real, points), get_group_id(0) CLFFT_PASS_USERDATA);
}
