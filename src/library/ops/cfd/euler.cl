// A work-item updates a cell from its neighbours: first four of them, and then two more if it has them.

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
  const real4 sx = NORMALS(0)[cell], sy = NORMALS(1)[cell], sz = AXES == 3 ? NORMALS(2)[cell] : (real4)(0);
  const real4 own = FLOWS(from)[cell], start = FLOWS(0)[cell];
  const real2 own_wave = WAVES(from)[cell], start_wave = WAVES(0)[cell];
  const real step = share * STEP_SCALES[cell] / start_wave.y;

  real work;
  real4 outflow = clfft_outflow4(FLOWS(from), WAVES(from), own, own_wave, across, sx, sy, sz, &work);
#if MORE_FACES
  const int2 more = MORE_NEIGHBOURS[cell];
  if (more.x != NO_MORE_FACES) {
    real more_work;
    outflow += clfft_outflow2(FLOWS(from), WAVES(from), own, own_wave, more, MORE_NORMALS(0)[cell],
                              MORE_NORMALS(1)[cell], AXES == 3 ? MORE_NORMALS(2)[cell] : (real2)(0), &more_work);
    work += more_work;
  }
#endif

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
