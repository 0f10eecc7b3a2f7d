// What leaves a cell through LANES of its faces, one in each lane of a vector. The result is the outflow of momentum
// and density, and `work` is that of energy.
#undef EACH
#undef SUM
#if LANES == 4
#define EACH(array, part) (real4)(array[0].part, array[1].part, array[2].part, array[3].part)
#define SUM(v) (((v).x + (v).z) + ((v).y + (v).w))
#else
#define EACH(array, part) (real2)(array[0].part, array[1].part)
#define SUM(v) ((v).x + (v).y)
#endif

static inline __attribute__((always_inline)) real4 WIDE(clfft_outflow)(__global const stored4* all_flows,
                                                                       __global const real2* all_waves, real4 own,
                                                                       real2 own_wave, WIDE(int) across, WIDE(real) sx,
                                                                       WIDE(real) sy, WIDE(real) sz, real* work) {
  const WIDE(uint) j = min(WIDE(as_uint)(across), (WIDE(uint))(CELLS));
#if LANES == 4
  const real4 flows[] = {all_flows[j.x], all_flows[j.y], all_flows[j.z], all_flows[j.w]};
  const real2 waves[] = {all_waves[j.x], all_waves[j.y], all_waves[j.z], all_waves[j.w]};
#else
  const real4 flows[] = {all_flows[j.x], all_flows[j.y]};
  const real2 waves[] = {all_waves[j.x], all_waves[j.y]};
#endif
  const WIDE(real) mx = EACH(flows, x), my = EACH(flows, y), mz = EACH(flows, z);
  const WIDE(real) density = EACH(flows, w), energy = EACH(waves, x), speed = EACH(waves, y), zero = 0;

  const real own_volume = 1 / own.w;
  const real own_pressure =
      (GAMMA - 1) * (own_wave.x - HALF * own_volume * (own.x * own.x + own.y * own.y + own.z * own.z));
  const WIDE(real) volume = 1 / density;
  const WIDE(real) pressure = (GAMMA - 1) * (energy - HALF * volume * (mx * mx + my * my + mz * mz));

  // Each side's half of the volume that crosses a face. Nothing crosses a wall, and only cells smooth each other.
  const WIDE(real) kind = WIDE(CONVERT_REAL)(across);
  const WIDE(real) open = kind == WALL ? zero : (WIDE(real))(HALF);
  const WIDE(real) own_rate = open * own_volume * (own.x * sx + own.y * sy + own.z * sz);
  const WIDE(real) rate = open * volume * (mx * sx + my * sy + mz * sz);
  const WIDE(real) push = own_pressure + open * (pressure - own_pressure);
  const WIDE(real) smoothing =
      kind < 0 ? zero : SMOOTHING * HALF * sqrt(sx * sx + sy * sy + sz * sz) * (own_wave.y + speed);

#define CARRIED(mine, theirs) ((mine) * own_rate + (theirs) * rate + smoothing * ((mine) - (theirs)))
  const WIDE(real) x = CARRIED(own.x, mx) + push * sx, y = CARRIED(own.y, my) + push * sy;
  const WIDE(real) z = CARRIED(own.z, mz) + push * sz, mass = CARRIED(own.w, density);
  const WIDE(real) heat = CARRIED(own_wave.x, energy) + own_pressure * own_rate + pressure * rate;
  *work = SUM(heat);
  return (real4)(SUM(x), SUM(y), SUM(z), SUM(mass));
}
