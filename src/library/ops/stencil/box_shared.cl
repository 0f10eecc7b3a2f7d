// A box is summed down the columns and then along the rows. Nothing is ever subtracted, so nothing drifts, and a pixel
// has no effect on a window that it is not in.
//
// Number the rows from RADIUS_Y above the image, so that the window of row y starts at y. Cut them into periods of one
// window's height, and each period into CHUNKS chunks. A window that starts in a chunk ends at the same place of the
// next period, so it is a suffix of one chunk, a middle of whole chunks, and a prefix of the chunk one period on.
//
//   clfft_box_columns   reads each pixel once, and writes suffix + prefix, and each chunk's total
//   clfft_box_middles   sums the totals into middles, in the same way
//   clfft_box_rows      adds the two, and sums that along the rows
//
// A radius past the image has been cut down. What was cut is EXCESS times the rim: the two ends of a line if they are
// repeated, or all of it if it wraps.

#define HEIGHT (2 * RADIUS_Y + 1)
#define WIDTH (2 * RADIUS_X + 1)

// Scratch holds these arrays for each image, all with rows of SCRATCH_PITCH.
#define SCRATCH_ROW(image, row) (AT(real, scratch) + ((long)(image) * SCRATCH_ROWS + (row)) * SCRATCH_PITCH)
#define ENDS(image, y) SCRATCH_ROW(image, y)
#define TOTALS(image, period, chunk) SCRATCH_ROW(image, ROWS + (long)(period) * CHUNKS + (chunk))
#define MIDDLES(image, period, chunk) TOTALS(image, PERIODS + 1 + (period), chunk)
#define RIMS(image) SCRATCH_ROW(image, SCRATCH_ROWS - 1)

// The two parts of a row of column sums, each as the first row of an image.
#define ENDS_OF(image, y) {ENDS(image, y), 0, 0, 1, false}
#define MIDDLES_OF(image, y) {MIDDLES(image, (y) / HEIGHT, (y) % HEIGHT / CHUNK_ROWS), 0, 0, 1, false}

// Long sums are taken this many terms at a time, which keeps their reads in flight and their rounding small.
#define TERMS 16

#if EXCESS_Y > 0
__kernel GROUP_OF(SMALL_THREADS) void clfft_box_rims(IMAGES(in), BUFFER(scratch) CLFFT_USERDATA) {
  const long image = get_global_id(0) / COLUMNS;
  const index x = get_global_id(0) % COLUMNS;
  if (image >= BATCH) return;
  const clfft_image in = IMAGE(in, image);
  real sum = 0;
  for (index y = 0; WRAP && y < ROWS; y += TERMS) {
    real part = 0;
    UNROLL for (int k = 0; k < TERMS; ++k) part +=
        y + k < ROWS ? clfft_inner_pixel(in, y + k, x CLFFT_PASS_USERDATA) : 0;
    sum += part;
  }
  if (!WRAP)
    sum = clfft_inner_pixel(in, 0, x CLFFT_PASS_USERDATA) + clfft_inner_pixel(in, ROWS - 1, x CLFFT_PASS_USERDATA);
  RIMS(image)[x] = (real)EXCESS_Y * sum;
}
#endif

#if HAS_MIDDLES
// Gives each chunk the sum of the totals that come before it in the order of `step`, or adds that.
INLINE void clfft_scan(__global const real* totals, __global real* middles, long step, lanes sum, bool adding) {
  for (index first = 0; first < CHUNKS; first += TERMS) {
    lanes terms[TERMS], before[TERMS], part = 0;
    UNROLL for (int k = 0; k < TERMS; ++k) {
      const long at = min(first + k, (index)(CHUNKS - 1)) * step;
      terms[k] = READ_LANES(totals + at);
      before[k] = adding ? READ_LANES(middles + at) : (lanes)(0);
    }
    UNROLL for (int k = 0; k < TERMS; ++k) {
      if (first + k < CHUNKS) WRITE_LANES(middles + (first + k) * step, before[k] + (sum + part));
      part += terms[k];
    }
    sum += part;
  }
}

__kernel GROUP_OF(SMALL_THREADS) void clfft_box_middles(BUFFER(scratch)) {
  const long line = get_global_id(0) / (SCRATCH_PITCH / LANES), image = line / PERIODS, period = line % PERIODS;
  const index x = get_global_id(0) % (SCRATCH_PITCH / LANES) * LANES;
  if (image >= BATCH) return;
  const lanes excess = EXCESS_Y > 0 ? READ_LANES(RIMS(image) + x) : (lanes)(0);
  clfft_scan(TOTALS(image, period, CHUNKS - 1) + x, MIDDLES(image, period, CHUNKS - 1) + x, -SCRATCH_PITCH, excess,
             false);
  clfft_scan(TOTALS(image, period + 1, 0) + x, MIDDLES(image, period, 0) + x, SCRATCH_PITCH, (lanes)(0), true);
}
#endif
