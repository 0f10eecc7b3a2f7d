// A group sums one slice of the atoms for one block of vertices, and `add_slices` adds those sums in order.
// `lanes` is a number on a GPU, and on a CPU a vector with a vertex in each lane.

// A vertex must get the same bits in whichever lane or register it lands.
#pragma OPENCL FP_CONTRACT OFF

#define SUM_PARAMETERS                                                                                                \
  BUFFER(atoms), BUFFER(vertices), BUFFER(sums), long first_atom, long end_atom, long slice_atoms, long first_vertex, \
      long vertex_count, real projection, real layer, real kappa, real scale, real shift

// This group's share of the launch.
#define FIND_SHARE                                                                         \
  const int blocks = (vertex_count + BLOCK - 1) / BLOCK, slice = get_group_id(0) / blocks; \
  const int block_start = get_group_id(0) % blocks * BLOCK;                                \
  const int atom_count = min(slice_atoms, end_atom - first_atom - slice * slice_atoms);    \
  __global const real4* const atoms = AT(real4, atoms) + first_atom + slice * slice_atoms; \
  __global real* const sums = AT(real, sums) + slice * vertex_count

// A coordinate of the point at that height above a vertex. Vertices past the last repeat it.
#define VERTEX(vertex) (AT(real, vertices) + 6 * (first_vertex + min((long)(vertex), vertex_count - 1)))
#define ABOVE(vertex, axis, height) FMA(height, VERTEX(vertex)[3 + (axis)], VERTEX(vertex)[axis])

#if FLUSHING_RSQRT
// rsqrt() takes three more instructions, for squares too small to be a distance's.
static inline float inverse_root(float x) {
  float y;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}
#else
#define inverse_root rsqrt
#endif

static inline __attribute__((always_inline)) lanes squared_distance(const lanes* point, real4 atom) {
  const lanes x = point[0] - atom.x, y = point[1] - atom.y, z = point[2] - atom.z;
  return FMA(x, x, FMA(y, y, z * z));
}

// The part of an atom's potential that depends on where it is: d from the probe, and e from the edge of the layer that
// is free of ions.
static inline __attribute__((always_inline)) lanes influence(const lanes* probe, const lanes* edge, real4 atom,
                                                             real kappa) {
  const lanes d2 = squared_distance(probe, atom), over_d = inverse_root(d2);
#if !SALTY
  return over_d;
#else
  const lanes e = sqrt(squared_distance(edge, atom)), damping = FMA((lanes)(kappa), e, (lanes)(1));
  return AMONG_IONS ? exp(kappa * (e - sqrt(d2))) * over_d / damping : over_d - kappa / damping;
#endif
}

__kernel __attribute__((reqd_work_group_size(ADDERS, 1, 1))) void add_slices(BUFFER(sums), BUFFER(potentials),
                                                                             long slices, long first_vertex,
                                                                             long vertex_count, long first_atom) {
  const long vertex = get_global_id(0);
  if (vertex >= vertex_count) return;
  real sum = 0;
#pragma unroll 4
  for (int slice = 0; slice < slices; ++slice) sum += AT(real, sums)[slice * vertex_count + vertex];
  __global real* const potential = AT(real, potentials) + first_vertex + vertex;
  *potential = first_atom == 0 ? sum : *potential + sum;
}
