// Cells are in the plan's own order. The free stream is one more cell, after the last, so that every face has something
// to load.

#define SMOOTHING ((real)1 / 5)
#define HALF ((real)1 / 2)

// The status buffer.
#define DONE 0
#define OUTCOME 1

// Scratch is aligned to 16 bytes only, which is less than four doubles would ask for.
typedef real4 __attribute__((aligned(16))) stored4;

// Scratch holds three fields, and then each group's sum. A field keeps the fastest wave speed, which neighbours need.
#define FLOWS(field) ((__global stored4*)(AT(real, scratch) + 6 * PADDED * (field)))  // momentum and density
#define WAVES(field) ((__global real2*)(FLOWS(field) + PADDED))                       // energy and wave speed
#define SUMS ((__global real*)FLOWS(3))

// The mesh, each part PADDED long. Normals have AXES components. The fifth and sixth faces come last, if MORE_FACES.
#define NORMALS(axis) (AT(real4, mesh) + PADDED * (axis))
#define NEIGHBOURS ((__global int4*)NORMALS(AXES))
#define STEP_SCALES ((__global real*)(NEIGHBOURS + PADDED))  // the step times the wave speed
#define CALLERS_CELLS ((__global int*)(STEP_SCALES + PADDED))
#define MORE_NORMALS(axis) ((__global real2*)(CALLERS_CELLS + PADDED) + PADDED * (axis))
#define MORE_NEIGHBOURS ((__global int2*)MORE_NORMALS(AXES))

// A name with LANES appended.
#define JOINED(name, lanes) name##lanes
#define EXPANDED(name, lanes) JOINED(name, lanes)
#define WIDE(name) EXPANDED(name, LANES)
