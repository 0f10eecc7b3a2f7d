// A work-item goes down a strip of four columns and STRIP rows, with three rows in registers and a fourth on its way.
// It finds the coefficients of a fifth column too, which is cheaper than to exchange them. ACROSS strips lie side by
// side.

DEFINE_COEFFICIENT(clfft_coefficient, real)
DEFINE_COEFFICIENT(clfft_coefficients, real4)

// One that lies below the image has no rows.
typedef struct {
  int left, top, bottom;
} clfft_strip;

INLINE clfft_strip clfft_strip_of(long group) {
  const long item = group * THREADS + get_local_id(0);
  const int top = min(item / ACROSS * STRIP, (long)ROWS);
  const clfft_strip strip = {item % ACROSS * 4, top, min(top + STRIP, ROWS)};
  return strip;
}

INLINE int clfft_column(int x) { return min(x, COLUMNS - 1); }

// Whether every row of the strip is one aligned vector.
INLINE bool clfft_is_whole(__global const real* image, long leading, clfft_strip strip) {
  return (size_t)image % sizeof(real4) == 0 && leading % 4 == 0 && (COLUMNS % 4 == 0 || strip.left + 4 <= COLUMNS);
}

INLINE real4 clfft_read(__global const real* row, int x, bool whole) {
  if (whole) return *(__global const real4*)(row + x);
  return (real4)(row[x], row[clfft_column(x + 1)], row[clfft_column(x + 2)], row[clfft_column(x + 3)]);
}

INLINE void clfft_write(__global real* row, int x, bool whole, real4 four) {
  if (whole) {
    *(__global real4*)(row + x) = four;
    return;
  }
#pragma unroll
  for (int i = 0; i < 4; ++i, four = four.yzwx)
    if (x + i < COLUMNS) row[x + i] = four.x;
}

// For each column of a strip, over its rows in the region.
typedef struct {
  real4 pivot, sum, squares;
} clfft_tally;

INLINE void clfft_count(clfft_tally* tally, clfft_strip strip, int y, real4 four) {
  if (y < REGION_TOP || y >= REGION_BOTTOM) return;
  if (y == max(strip.top, REGION_TOP)) tally->pivot = four;
  const real4 difference = four - tally->pivot;
  tally->sum += difference;
  tally->squares = FMA(difference, difference, tally->squares);
}

INLINE clfft_moments clfft_total(clfft_tally tally, clfft_strip strip) {
  const int rows = max(min(strip.bottom, REGION_BOTTOM) - max(strip.top, REGION_TOP), 0);
  clfft_moments all = {0, 0, 0};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (strip.left + i >= REGION_LEFT && strip.left + i < REGION_RIGHT)
      all = clfft_merged(all, clfft_moments_of(rows, tally.pivot.x, tally.sum.x, tally.squares.x));
    tally.pivot = tally.pivot.yzwx, tally.sum = tally.sum.yzwx, tally.squares = tally.squares.yzwx;
  }
  return all;
}

KERNEL clfft_load(LOAD_PARAMETERS) {
  __local clfft_moments shared[THREADS];
  const long groups = writes ? GROUPS : REGION_GROUPS, image = get_group_id(0) / groups;
  const long group = get_group_id(0) % groups + (writes ? 0 : FIRST_REGION_GROUP);
  const clfft_strip strip = clfft_strip_of(group);
  __global real* const out = AT(real, out) + image * out_distance;
  const bool whole_in = clfft_is_whole(AT(real, in) + image * in_distance, in_leading, strip);
  const bool whole_out = clfft_is_whole(out, out_leading, strip);
  clfft_tally tally = {(real4)0, (real4)0, (real4)0};
  for (int y = strip.top; y < strip.bottom; ++y) {
    const long row = image * in_distance + y * in_leading;
    real4 four = 0;
    if (CLFFT_PRE && hooked) {
#pragma unroll
      for (int x = 0; x < 4; ++x)
        four = (real4)(four.yzw, strip.left + x < COLUMNS ? CLFFT_LOAD(AT(real, in), row + strip.left + x) : 0);
    } else {
      four = clfft_read(AT(real, in) + row, strip.left, whole_in);
    }
    if (writes) clfft_write(out + y * out_leading, strip.left, whole_out, four);
    clfft_count(&tally, strip, y, four);
  }
  clfft_report(AT(clfft_moments, moments), image, group, clfft_total(tally, strip), shared);
}

// A row of a strip, with the pixel before it and the two after it.
typedef struct {
  real4 four;
  real before, fifth, sixth, no_padding;
} clfft_row;

INLINE clfft_row clfft_row_at(__global const real* image, long leading, int y, int x, bool whole) {
  __global const real* const row = image + clamp(y, 0, ROWS - 1) * leading;
  const clfft_row pixels = {clfft_read(row, x, whole), row[max(x - 1, 0)], row[clfft_column(x + 4)],
                            row[clfft_column(x + 5)], 0};
  return pixels;
}

KERNEL clfft_diffuse(DIFFUSE_PARAMETERS) {
  __local clfft_moments shared[THREADS];
  const long image = get_group_id(0) / GROUPS, group = get_group_id(0) % GROUPS;
  const clfft_strip strip = clfft_strip_of(group);
  __global const real* const in = AT(const real, in) + image * in_distance;
  __global real* const out = AT(real, out) + image * out_distance;
  const bool whole = clfft_is_whole(in, in_leading, strip) && clfft_is_whole(out, out_leading, strip);
  const real q0 = AT(const real, speckle)[image];

  clfft_row above = clfft_row_at(in, in_leading, strip.top - 1, strip.left, whole);
  clfft_row here = clfft_row_at(in, in_leading, strip.top, strip.left, whole);
  clfft_row below = clfft_row_at(in, in_leading, strip.top + 1, strip.left, whole);
  clfft_tally tally = {(real4)0, (real4)0, (real4)0};
  real4 gain = 0;  // of the row above, but for the flux that this row takes from it
#pragma unroll 4
  for (int y = strip.top; y <= strip.bottom; ++y) {
    const clfft_row next = clfft_row_at(in, in_leading, min(y + 2, strip.bottom + 1), strip.left, whole);
    CLFFT_PREFETCH(in + min(y + 5, min(strip.bottom + 1, ROWS - 1)) * in_leading + strip.left);
    const real4 north = above.four - here.four, west = (real4)(here.before, here.four.xyz) - here.four;
    const real fifth_west = here.four.w - here.fifth;
    const real4 c =
        clfft_coefficients(here.four, north, below.four - here.four, west, -(real4)(west.yzw, fifth_west), q0);
    const real fifth_c = clfft_coefficient(here.fifth, above.fifth - here.fifth, below.fifth - here.fifth, fifth_west,
                                           here.sixth - here.fifth, q0);
    const real4 north_flux = c * north, west_flux = c * west;
    if (y > strip.top) {
      const real4 result = FMA((real4)quarter_lambda, gain - north_flux, above.four);
      clfft_write(out + (y - 1) * out_leading, strip.left, whole, result);
      clfft_count(&tally, strip, y - 1, result);
    }
    gain = north_flux + west_flux - (real4)(west_flux.yzw, fifth_c * fifth_west);
    above = here, here = below, below = next;
  }
  clfft_report(AT(clfft_moments, moments), image, group, clfft_total(tally, strip), shared);
}
