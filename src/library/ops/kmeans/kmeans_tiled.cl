// The assignment for a GPU, of points with many features: a matrix product of which only each row's least entry is
// kept. A group takes TILE points through all the blocks of centres, eight features at a time. While it multiplies one
// such stage in local memory, the next is on its way through registers. A work-item has the scores of 8 points for OWN
// centres.

#define ACROSS (PACKED / OWN)
#define TILE (THREADS / ACROSS * 8)
#define POINT_STAGE (8 * (TILE + 4))  // the padding spreads a transposing write over the banks
#define STAGE (POINT_STAGE + 8 * PACKED)
#define POINT_PIECES (2 * TILE / THREADS)
#define CENTRE_PIECES ((2 * PACKED + THREADS - 1) / THREADS)
#define ID ((uint)get_local_id(0) % THREADS)

// A work-item's points and centres come in fours, so that neighbours read neighbouring vectors.
INLINE uint clfft_point_in_tile(int i) { return ID / ACROSS * 4 + i / 4 * (TILE / 2) + i % 4; }
INLINE uint clfft_centre_in_block(int j) { return ID % ACROSS * 4 + j / 4 * (ACROSS * 4) + j % 4; }

INLINE real clfft_lane(real4 four, int i) { return i == 0 ? four.x : i == 1 ? four.y : i == 2 ? four.z : four.w; }

// Past the end, the last point repeats.
INLINE void clfft_fetch(real4* x, real4* c, __global const real* points, uint first, int q, bool aligned,
                        __global const real4* packed CLFFT_USERDATA) {
#pragma unroll
  for (int i = 0; i < POINT_PIECES; ++i) {
    const uint point = min(first + (ID + i * THREADS) / 2, POINTS - 1U);
    x[i] = clfft_point_quad(points, point, q, aligned CLFFT_PASS_USERDATA);
  }
#pragma unroll
  for (int i = 0; i < CENTRE_PIECES; ++i) c[i] = packed[(ID + i * THREADS) % (2 * PACKED)];
}

INLINE void clfft_stash(__local real* stage, const real4* x, real4 origin, const real4* c) {
#pragma unroll
  for (int i = 0; i < 4 * POINT_PIECES; ++i)
    stage[(ID % 2 * 4 + i % 4) * (TILE + 4) + (ID + i / 4 * THREADS) / 2] = clfft_lane(x[i / 4] - origin, i % 4);
#pragma unroll
  for (int i = 0; i < CENTRE_PIECES; ++i)
    if (ID + i * THREADS < 2 * PACKED) ((__local real4*)(stage + POINT_STAGE))[ID + i * THREADS] = c[i];
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void clfft_read_feature(real4* x, real4* c, __local const real* stage, int f) {
#pragma unroll
  for (int i = 0; i < 2; ++i) x[i] = *(__local const real4*)(stage + f * (TILE + 4) + clfft_point_in_tile(4 * i));
#pragma unroll
  for (int j = 0; j < OWN / 4; ++j)
    c[j] = *(__local const real4*)(stage + POINT_STAGE + f * PACKED + clfft_centre_in_block(4 * j));
}

KERNEL clfft_assign(PASS, long first_group CLFFT_USERDATA) {
  __local real4 stage_quads[2 * STAGE / 4];
  // Each work-item's best so far. They are seldom needed, and registers are scarce.
  __local real least[TILE][ACROSS + 1];
  __local int nearest[TILE][ACROSS + 1], group_changes;
  const bool converged = CONVERGED;
  __local real* const stages = (__local real*)stage_quads;
  __global const real* const points = AT(const real, points);
  __global const real4* packed = SCRATCH(real4, PACKED);
  const bool aligned = clfft_is_aligned(points);
  const uint first = ((uint)first_group + (uint)get_group_id(0)) * TILE;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    least[clfft_point_in_tile(i)][ID % ACROSS] = INFINITY;
    nearest[clfft_point_in_tile(i)][ID % ACROSS] = 0;
  }

  real4 next_x[POINT_PIECES], next_c[CENTRE_PIECES], x[2][2], c[2][OWN / 4];
  int stage = 0;
  clfft_fetch(next_x, next_c, points, first, ID % 2, aligned, packed CLFFT_PASS_USERDATA);
  clfft_stash(stages, next_x, SCRATCH(real4, ORIGIN)[ID % 2], next_c);
  clfft_read_feature(x[0], c[0], stages, 0);
#pragma unroll 1
  for (uint block = 0; block < (converged ? 0 : CLUSTERS); block += PACKED) {
    real4 scores[8][OWN / 4];
#pragma unroll
    for (int i = 0; i < 2 * OWN; ++i)
      scores[i % 8][i / 8] = *(__global const real4*)(SCRATCH(real, BIASES) + block + clfft_centre_in_block(i / 8 * 4));
#pragma unroll 1
    for (int end = 2; end <= DEPTH / 4; end += 2) {
      // After a block's last stage comes the next block's first. Whatever follows the last block is never used.
      const int q = (end == DEPTH / 4 ? 0 : end) + ID % 2;
      packed += 2 * PACKED;
      clfft_fetch(next_x, next_c, points, first, q, aligned, packed CLFFT_PASS_USERDATA);
      const real4 origin = SCRATCH(real4, ORIGIN)[q];
#pragma unroll
      for (int f = 0; f < 8; ++f) {
        if (f == 7) {
          stage = STAGE - stage;
          clfft_stash(stages + stage, next_x, origin, next_c);
        }
        clfft_read_feature(x[(f + 1) % 2], c[(f + 1) % 2], stages + stage, (f + 1) % 8);
#pragma unroll
        for (int i = 0; i < 8; ++i)
#pragma unroll
          for (int j = 0; j < OWN / 4; ++j)
            scores[i][j] = FMA((real4)clfft_lane(x[f % 2][i / 4], i % 4), c[f % 2][j], scores[i][j]);
      }
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      real best = scores[i][0].x;
      uint step = 0;
#pragma unroll
      for (int j = 1; j < OWN; ++j) {
        const real score = clfft_lane(scores[i][j / 4], j % 4);
        if (score < best) best = score, step = j / 4 * (ACROSS * 4) + j % 4;
      }
      if (best < least[clfft_point_in_tile(i)][ID % ACROSS]) {
        least[clfft_point_in_tile(i)][ID % ACROSS] = best;
        nearest[clfft_point_in_tile(i)][ID % ACROSS] = block + clfft_centre_in_block(0) + step;
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint point = first + ID;
  int changes = 0;
  if (!converged && ID < TILE && point < POINTS) {
    real best = least[ID][0];
    int label = nearest[ID][0];
    for (int i = 1; i < ACROSS; ++i)
      if (least[ID][i] < best || (least[ID][i] == best && nearest[ID][i] < label))
        best = least[ID][i], label = nearest[ID][i];
    label = min(label, CLUSTERS - 1);
    changes = (pass == 0) | (AT(int, labels)[point] != label);
    AT(int, labels)[point] = label;
  }
  clfft_report_changes(SCRATCH(int, CHANGES), changes, &group_changes);
}
