// The assignment for a CPU. One work-item takes SHARE points, two vectors of them at a time, which it first turns into
// a *panel* with a point in each lane. The innermost loop holds their scores for PACKED centres in registers.

#define PANEL (2 * LANES)

INLINE void clfft_find_nearest(__global const real* panel, __global const real* packed, __global const real* biases,
                               LANE_INTEGER* found) {
  lanes least[2] = {(lanes)INFINITY, (lanes)INFINITY};
  integers nearest[2] = {(integers)0, (integers)0};
  for (long first = 0; first < CLUSTERS; first += PACKED, packed += (long)PACKED * DEPTH) {
    lanes scores[2 * PACKED];
#pragma unroll
    for (int i = 0; i < 2 * PACKED; ++i) scores[i] = PRODUCTS ? biases[first + i / 2] : 0;
#pragma unroll 2
    for (long f = 0; f < FEATURES; ++f) {
      const lanes x[2] = {VLOAD(2 * f, panel), VLOAD(2 * f + 1, panel)};
#pragma unroll
      for (int i = 0; i < 2 * PACKED; ++i) {
        const lanes c = packed[f * PACKED + i / 2], difference = x[i % 2] - c;
        scores[i] = PRODUCTS ? FMA(x[i % 2], c, scores[i]) : FMA(difference, difference, scores[i]);
      }
    }
#pragma unroll
    for (int i = 0; i < 2 * PACKED; ++i) {
      const integers nearer = scores[i] < least[i % 2];
      nearest[i % 2] = nearer ? (integers)(LANE_INTEGER)min(first + i / 2, CLUSTERS - 1L) : nearest[i % 2];
      least[i % 2] = nearer ? scores[i] : least[i % 2];
    }
  }
  VSTORE(nearest[0], 0, found);
  VSTORE(nearest[1], 1, found);
}

KERNEL clfft_assign(PASS, long first_group CLFFT_USERDATA) {
  if (CONVERGED) return;
  __global const real* const points = AT(const real, points);
  const long group = first_group + get_group_id(0), end = min((group + 1) * SHARE, (long)POINTS);
  __global real* const panel = SCRATCH(real, PANELS) + group * PANEL * FEATURES;
  __global const real* const origin = SCRATCH(real, ORIGIN);
  __global real4* const rows = ROW(group * CLUSTERS);
  for (long i = 0; SUMS && i < CLUSTERS * (QUADS + 1L); ++i) rows[i] = 0;

  int changes = 0;
  real4 all_squares = 0;
  for (long first = group * SHARE; first < end; first += PANEL) {
    for (int i = 0; i < PANEL; ++i)
#pragma unroll 4
      for (long f = 0; f < FEATURES; ++f)
        panel[f * PANEL + i] = CLFFT_LOAD(points, min(first + i, end - 1) * LEADING + f) - (PRODUCTS ? origin[f] : 0);
    LANE_INTEGER nearest[PANEL];
    clfft_find_nearest(panel, SCRATCH(real, PACKED), SCRATCH(real, BIASES), nearest);

    real4 squares = 0;
    for (int i = 0; i < min(end - first, (long)PANEL); ++i) {
      const int label = nearest[i];
      changes += (pass == 0) | (AT(int, labels)[first + i] != label);
      AT(int, labels)[first + i] = label;
      if (!SUMS) continue;
      __global real4* const row = rows + label * (QUADS + 1L);
      real4 own = 0;
      for (int q = 0; q < QUADS; ++q) {
        const real4 difference = clfft_point_quad(points, first + i, q, false CLFFT_PASS_USERDATA) -
                                 clfft_centre_quad(AT(const real, centres), label, q);
        row[q] += difference;
        own = FMA(difference, difference, own);
      }
      row[QUADS] += 1;
      squares += own;
    }
    all_squares += squares;
  }
  atomic_add(SCRATCH(int, CHANGES), changes);
  if (SUMS) SCRATCH(real, SQUARES)[group] = clfft_quad_sum(all_squares);
}
