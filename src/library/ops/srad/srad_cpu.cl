// One work-item takes a tile of STRIP rows and WIDTH columns, row by row, in vectors of LANES pixels. ACROSS tiles lie
// side by side.

#if LANES == 2
#define SHIFTED(v, last) (lanes)((v).y, last)
#elif LANES == 4
#define SHIFTED(v, last) (lanes)((v).yzw, last)
#elif LANES == 8
#define SHIFTED(v, last) (lanes)((v).s1234, (v).s567, last)
#else
#define SHIFTED(v, last) (lanes)((v).s12345678, (v).s9abc, (v).sdef, last)
#endif

DEFINE_COEFFICIENT(clfft_coefficients, lanes)

typedef struct {
  int left, right, top, bottom;
} clfft_tile;

INLINE clfft_tile clfft_tile_of(long group) {
  const int left = group % ACROSS * WIDTH, top = group / ACROSS * STRIP;
  const clfft_tile tile = {left, min(left + WIDTH, COLUMNS), top, min(top + STRIP, ROWS)};
  return tile;
}

// Adds those pixels of a row of the tile that are in the region.
INLINE clfft_moments clfft_with_row(clfft_moments all, clfft_tile tile, int y, __global const real* row) {
  const int first = max(tile.left, REGION_LEFT), end = min(tile.right, REGION_RIGHT);
  if (y < REGION_TOP || y >= REGION_BOTTOM || first >= end) return all;
  const real pivot = row[first];
  lanes sums = 0, squares = 0;
  int x = first;
  for (; x + LANES <= end; x += LANES) {
    const lanes difference = VLOAD(0, row + x) - pivot;
    sums += difference;
    squares = FMA(difference, difference, squares);
  }
  real sum = 0, square = 0;
#pragma unroll
  for (int i = 0; i < LANES; ++i, sums = SHIFTED(sums, 0), squares = SHIFTED(squares, 0))
    sum += sums.s0, square += squares.s0;
  for (; x < end; ++x) sum += row[x] - pivot, square = FMA(row[x] - pivot, row[x] - pivot, square);
  return clfft_merged(all, clfft_moments_of(end - first, pivot, sum, square));
}

KERNEL clfft_load(LOAD_PARAMETERS) {
  const long groups = writes ? GROUPS : REGION_GROUPS, image = get_group_id(0) / groups;
  const long group = get_group_id(0) % groups + (writes ? 0 : FIRST_REGION_GROUP);
  const clfft_tile tile = clfft_tile_of(group);
  clfft_moments all = {0, 0, 0};
  for (int y = tile.top; y < tile.bottom; ++y) {
    const long row = image * in_distance + y * in_leading;
    __global real* const out = AT(real, out) + image * out_distance + y * out_leading;
    for (int x = tile.left; writes && x < tile.right; ++x)
      out[x] = CLFFT_PRE && hooked ? CLFFT_LOAD(AT(real, in), row + x) : AT(real, in)[row + x];
    all = clfft_with_row(all, tile, y, writes ? out : AT(real, in) + row);
  }
  clfft_report(AT(clfft_moments, moments), image, group, all, 0);
}

INLINE lanes clfft_read(__global const real* row, int x, bool inner) {
  if (inner) return VLOAD(0, row + x);
  real pixels[LANES];
  for (int i = 0; i < LANES; ++i) pixels[i] = row[clamp(x + i, 0, COLUMNS - 1)];
  return VLOAD(0, pixels);
}

typedef struct {
  lanes above, north, west;  // the pixels of the row above, and the two fluxes
} clfft_fluxes;

// An inner vector has both its neighbours in the image.
INLINE clfft_fluxes clfft_fluxes_at(__global const real* image, long leading, int y, int x, bool inner, real q0) {
  __global const real* const row = image + min(y, ROWS - 1) * leading;
  const lanes here = clfft_read(row, x, inner), above = clfft_read(image + max(y - 1, 0) * leading, x, inner);
  const lanes north = above - here, south = clfft_read(image + min(y + 1, ROWS - 1) * leading, x, inner) - here;
  const lanes west = clfft_read(row, x - 1, inner) - here, east = clfft_read(row, x + 1, inner) - here;
  const lanes c = clfft_coefficients(here, north, south, west, east, q0);
  const clfft_fluxes fluxes = {above, c * north, c * west};
  return fluxes;
}

KERNEL clfft_diffuse(DIFFUSE_PARAMETERS) {
  // The fluxes of one row, and the gains of the row above but for the flux that this row takes from it.
  __local real west_fluxes[WIDTH + LANES], gains[WIDTH];
  const long image = get_group_id(0) / GROUPS, group = get_group_id(0) % GROUPS;
  const clfft_tile tile = clfft_tile_of(group);
  __global const real* const in = AT(const real, in) + image * in_distance;
  const real q0 = AT(const real, speckle)[image];
  clfft_moments all = {0, 0, 0};
  for (int y = tile.top; y <= tile.bottom; ++y) {
    __global real* const out = AT(real, out) + image * out_distance + max(y - 1, 0) * out_leading;
    for (int x = tile.left; x <= tile.right; x += LANES) {
      const clfft_fluxes fluxes = x > 0 && x + LANES < COLUMNS ? clfft_fluxes_at(in, in_leading, y, x, true, q0)
                                                               : clfft_fluxes_at(in, in_leading, y, x, false, q0);
      const int i = x - tile.left;
      VSTORE(fluxes.west, 0, west_fluxes + i);
      if (x == tile.right) break;
      if (y > tile.top) {
        lanes result = FMA((lanes)quarter_lambda, VLOAD(0, gains + i) - fluxes.north, fluxes.above);
        if (x + LANES <= COLUMNS)
          VSTORE(result, 0, out + x);
        else
          for (int k = x; k < COLUMNS; ++k, result = SHIFTED(result, 0)) out[k] = result.s0;
      }
      VSTORE(fluxes.north + fluxes.west, 0, gains + i);
    }
    for (int i = 0; i < tile.right - tile.left; ++i) gains[i] -= west_fluxes[i + 1];
    if (y > tile.top) all = clfft_with_row(all, tile, y - 1, out);
  }
  clfft_report(AT(clfft_moments, moments), image, group, all, 0);
}
