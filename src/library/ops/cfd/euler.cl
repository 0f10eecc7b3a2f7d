// A work-item updates a cell from its four neighbours, and the lanes of its vectors are the four faces. Cells are in
// the plan's own order. The free stream is one more cell, after the last, so that every face has something to load.

#define SMOOTHING ((real)1 / 5)
#define HALF ((real)1 / 2)

// The status buffer.
#define DONE 0
#define OUTCOME 1

// Scratch is aligned to 16 bytes only, which is less than four doubles would ask for.
typedef real4 __attribute__((aligned(16))) stored4;

// Scratch holds three fields, and then each group's sum. A field keeps the fastest wave speed, which five cells need.
#define FLOWS(field) ((__global stored4*)(AT(real, scratch) + 6 * PADDED * (field)))  // momentum and density
#define WAVES(field) ((__global real2*)(FLOWS(field) + PADDED))                       // energy and wave speed
#define SUMS ((__global real*)FLOWS(3))

// The mesh, each part PADDED long.
#define NORMALS(axis) (AT(real4, mesh) + PADDED * (axis))
#define NEIGHBOURS ((__global int4*)NORMALS(3))
#define STEP_SCALES ((__global real*)(NEIGHBOURS + PADDED))  // 1 / (2 sqrt(volume))
#define CALLERS_CELLS ((__global int*)(STEP_SCALES + PADDED))

#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define FOR_OWN_CELLS(cell, count)                                           \
  for (int cell = get_group_id(0) * GROUP_CELLS + get_local_id(0), turn = 0; \
       turn < GROUP_CELLS / THREADS && cell < (count); ++turn, cell += THREADS)

// A resumed run must find the very bits that a stage left, so this leaves a compiler nothing to contract. The speed is
// not finite if the state is not physical.
static inline real2 clfft_wave(real4 flow, real energy) {
#pragma OPENCL FP_CONTRACT OFF
  const real volume = 1 / flow.w;
  const real momentum2 = FMA(flow.x, flow.x, FMA(flow.y, flow.y, flow.z * flow.z));
  const real heat = FMA(-HALF * volume, momentum2, energy);
  const real speed = FMA(sqrt(momentum2), volume, sqrt(GAMMA * (GAMMA - 1) * heat * volume));
  return (real2)(energy, flow.w > 0 && heat > 0 ? speed : NAN);
}

static inline real clfft_sum(real4 faces) { return (faces.x + faces.z) + (faces.y + faces.w); }

// Only the first work-item is given the sum.
static inline real clfft_group_sum(real term, __local real* terms) {
#if THREADS > 1
  const int me = get_local_id(0);
  terms[me] = term;
  for (int width = THREADS / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < width) terms[me] = term += terms[me + width];
  }
#endif
  return term;
}

// Writes field `to` as field 0 plus a share of a step along the residual of field `from`. Gives the square of the
// change of density, or a NaN if the new state is not physical.
static inline __attribute__((always_inline)) real clfft_advance(BUFFER(mesh), BUFFER(scratch), int cell, int from,
                                                                int to, real share) {
  const int4 across = NEIGHBOURS[cell];
  const real4 sx = NORMALS(0)[cell], sy = NORMALS(1)[cell], sz = NORMALS(2)[cell];
  const real4 own = FLOWS(from)[cell], start = FLOWS(0)[cell];
  const real2 own_wave = WAVES(from)[cell], start_wave = WAVES(0)[cell];
  const real step = share * STEP_SCALES[cell] / start_wave.y;

  const uint4 j = min(as_uint4(across), (uint4)(CELLS));
  const real4 a = FLOWS(from)[j.x], b = FLOWS(from)[j.y], c = FLOWS(from)[j.z], d = FLOWS(from)[j.w];
  const real8 waves = (real8)(WAVES(from)[j.x], WAVES(from)[j.y], WAVES(from)[j.z], WAVES(from)[j.w]);
  const real4 mx = (real4)(a.x, b.x, c.x, d.x), my = (real4)(a.y, b.y, c.y, d.y), mz = (real4)(a.z, b.z, c.z, d.z);
  const real4 density = (real4)(a.w, b.w, c.w, d.w), energy = waves.even;

  const real own_volume = 1 / own.w;
  const real own_pressure =
      (GAMMA - 1) * (own_wave.x - HALF * own_volume * (own.x * own.x + own.y * own.y + own.z * own.z));
  const real4 volume = 1 / density;
  const real4 pressure = (GAMMA - 1) * (energy - HALF * volume * (mx * mx + my * my + mz * mz));

  // Each side's half of the volume that crosses a face. Nothing crosses a wall, and only cells smooth each other.
  const real4 kind = CONVERT_REAL4(across);
  const real4 open = kind == WALL ? (real4)(0) : (real4)(HALF);
  const real4 own_rate = open * own_volume * (own.x * sx + own.y * sy + own.z * sz);
  const real4 rate = open * volume * (mx * sx + my * sy + mz * sz);
  const real4 push = own_pressure + open * (pressure - own_pressure);
  const real4 smoothing =
      kind < 0 ? (real4)(0) : SMOOTHING * HALF * sqrt(sx * sx + sy * sy + sz * sz) * (own_wave.y + waves.odd);

#define CARRIED(mine, theirs) ((mine) * own_rate + (theirs) * rate + smoothing * ((mine) - (theirs)))
  const real4 outflow = (real4)(clfft_sum(CARRIED(own.x, mx) + push * sx), clfft_sum(CARRIED(own.y, my) + push * sy),
                                clfft_sum(CARRIED(own.z, mz) + push * sz), clfft_sum(CARRIED(own.w, density)));
  const real work = clfft_sum(CARRIED(own_wave.x, energy) + own_pressure * own_rate + pressure * rate);

  const real4 flow = start - step * outflow;
  const real2 wave = clfft_wave(flow, start_wave.x - step * work);
  FLOWS(to)[cell] = flow;
  WAVES(to)[cell] = wave;
  const real change = flow.w - start.w;
  return isfinite(wave.y) ? change * change : NAN;
}

#define STAGE(name, from, to, divisor)                                                                            \
  KERNEL name(BUFFER(mesh), BUFFER(scratch), BUFFER(status)) {                                                    \
    if (AT(int, status)[OUTCOME] != RUNNING) return;                                                              \
    FOR_OWN_CELLS(cell, CELLS) {                                                                                  \
      clfft_advance(mesh_buffer, mesh_offset, scratch_buffer, scratch_offset, cell, from, to, (real)1 / divisor); \
    }                                                                                                             \
  }
STAGE(first_stage, 0, 1, 4)
STAGE(second_stage, 1, 2, 3)

// It reads no cell of field 0 but its own, and so can write there.
KERNEL last_stage(BUFFER(mesh), BUFFER(scratch), BUFFER(status)) {
  __local real terms[THREADS];
  real sum = 0;
  if (AT(int, status)[OUTCOME] == RUNNING) {
    FOR_OWN_CELLS(cell, CELLS) {
      sum += clfft_advance(mesh_buffer, mesh_offset, scratch_buffer, scratch_offset, cell, 2, 0, HALF);
    }
  }
  sum = clfft_group_sum(sum, terms);
  if (get_local_id(0) == 0) SUMS[get_group_id(0)] = sum;
}

// One group ends an iteration.
KERNEL judge(BUFFER(scratch), BUFFER(status), BUFFER(history), long iteration, real tolerance) {
  __local real terms[THREADS];
  real sum = 0;
#pragma unroll 8
  for (int group = get_local_id(0); group < GROUPS; group += THREADS) sum += SUMS[group];
  const real residual = sqrt(clfft_group_sum(sum, terms) / CELLS);
  __global int* status = AT(int, status);
  if (get_local_id(0) != 0 || status[OUTCOME] != RUNNING) return;
  if (history_buffer) AT(real, history)[iteration] = residual;
  status[DONE] = iteration + 1;
  status[OUTCOME] = !isfinite(residual) ? DIVERGED : residual < tolerance ? CONVERGED : RUNNING;
}

KERNEL load(BUFFER(mesh), BUFFER(scratch), BUFFER(status), BUFFER(state), long first_step, long from_state,
            real far_density, real far_mx, real far_my, real far_energy) {
  if (first_step == 0 && get_global_id(0) == 0) AT(int, status)[DONE] = 0, AT(int, status)[OUTCOME] = RUNNING;
  FOR_OWN_CELLS(cell, CELLS + 1) {
    real4 flow = (real4)(far_mx, far_my, 0, far_density);
    real energy = far_energy;
    if (from_state && cell < CELLS) {
      __global const real* row = AT(real, state) + 5L * CALLERS_CELLS[cell];
      flow = (real4)(row[1], row[2], row[3], row[0]), energy = row[4];
    }
    const real2 wave = clfft_wave(flow, energy);
    for (int field = 0; field < (cell < CELLS ? 1 : 3); ++field) FLOWS(field)[cell] = flow, WAVES(field)[cell] = wave;
  }
}

KERNEL store(BUFFER(mesh), BUFFER(scratch), BUFFER(state)) {
  FOR_OWN_CELLS(cell, CELLS) {
    __global real* row = AT(real, state) + 5L * CALLERS_CELLS[cell];
    const real4 flow = FLOWS(0)[cell];
    row[0] = flow.w, row[1] = flow.x, row[2] = flow.y, row[3] = flow.z, row[4] = WAVES(0)[cell].x;
  }
}
