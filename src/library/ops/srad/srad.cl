// What the diffusions of all devices share. Each has two kernels that sweep an image in GROUPS work-groups: clfft_load
// copies it, and clfft_diffuse takes a step. Both measure what they write, in the same order and with every
// multiply-add spelled out, so that a run which resumes finds the speckle that an unbroken one would.
//
// Only the REGION_GROUPS groups from FIRST_REGION_GROUP on have rows of the region.

#define INLINE static inline __attribute__((always_inline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void

#define IMAGES(name) BUFFER(name), long name##_leading, long name##_distance
// A load that is only to measure does not write, and is launched for the region's groups alone.
#define LOAD_PARAMETERS IMAGES(in), IMAGES(out), BUFFER(moments), long hooked, long writes CLFFT_USERDATA
#define DIFFUSE_PARAMETERS IMAGES(in), IMAGES(out), BUFFER(moments), BUFFER(speckle), real quarter_lambda

// Of some pixels. `squares` is the sum of their squared deviations from their mean. Unlike the sum of their own
// squares, it loses nothing to cancellation, and is exactly zero in a flat region.
typedef struct {
  real count, mean, squares;
} clfft_moments;

// From the sums of the pixels' differences from one of them, and of the squares of those.
INLINE clfft_moments clfft_moments_of(real count, real pivot, real sum, real squares) {
  const real shift = sum / fmax(count, (real)1);
  const clfft_moments moments = {count, pivot + shift, fmax(FMA(-shift, sum, squares), (real)0)};
  return moments;
}

// The formula of Chan, Golub and LeVeque.
INLINE clfft_moments clfft_merged(clfft_moments a, clfft_moments b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  const real count = a.count + b.count, gap = b.mean - a.mean, share = b.count / count;
  const clfft_moments both = {count, FMA(gap, share, a.mean), FMA(gap * share, gap * a.count, a.squares + b.squares)};
  return both;
}

// The result is the first work-item's.
INLINE clfft_moments clfft_merged_in_group(clfft_moments own, __local clfft_moments* shared) {
#if THREADS > 1
  const uint id = get_local_id(0);
  for (uint width = THREADS / 2; width > 0; width /= 2) {
    if (id >= width && id < 2 * width) shared[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < width) own = clfft_merged(own, shared[id + width]);
  }
#endif
  return own;
}

INLINE void clfft_report(__global clfft_moments* moments, long image, long group, clfft_moments own,
                         __local clfft_moments* shared) {
  own = clfft_merged_in_group(own, shared);
  const long place = group - FIRST_REGION_GROUP;
  if (get_local_id(0) == 0 && place >= 0 && place < REGION_GROUPS) moments[image * REGION_GROUPS + place] = own;
}

// One group for each image.
KERNEL clfft_measure(BUFFER(moments), BUFFER(speckle)) {
  __local clfft_moments shared[THREADS];
  clfft_moments all = {0, 0, 0};
#pragma unroll 4
  for (long i = get_local_id(0); i < REGION_GROUPS; i += THREADS)
    all = clfft_merged(all, AT(const clfft_moments, moments)[get_group_id(0) * (long)REGION_GROUPS + i]);
  all = clfft_merged_in_group(all, shared);
  if (get_local_id(0) == 0) AT(real, speckle)[get_group_id(0)] = all.squares / all.count / (all.mean * all.mean);
}

// The coefficient of diffusion at a pixel J, from the differences of its neighbours from it. With S their sum and G
// that of their squares, the local variation is q = (G/2 - S^2/16) / (J + S/4)^2. The coefficient
//   1 / (1 + (q - q0) / (q0 (1 + q0))) = q0 (1 + q0) / (q0^2 + q)
// then takes one division, and is never negative, as S^2 <= 4 G. Where q and q0 are both 0 it is 1, its limit.
#define DEFINE_COEFFICIENT(name, type)                                                                \
  INLINE type name(type pixel, type north, type south, type west, type east, real q0) {               \
    const type sum = (north + south) + (west + east), mean = pixel + sum * (real)0.25f;               \
    const type squares = FMA(north, north, FMA(south, south, FMA(west, west, east * east)));          \
    const type variation = FMA(sum * (real) - 0.125f, sum, squares), scale = mean * mean;             \
    const type above = 2 * q0 * (1 + q0) * scale, below = FMA((type)(2 * q0 * q0), scale, variation); \
    return above >= below ? (type)1 : above / below;                                                  \
  }

// A pixel gains its coefficient times its differences to the north and west, which are its *fluxes*, and loses the
// northern flux of the pixel below it and the western one of the pixel to its right. Past an edge, a pixel repeats.
