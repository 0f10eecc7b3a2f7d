#define ALIGNED __attribute__((aligned(64)))

// A work-item takes one chunk of a strip of columns through WALK periods, and keeps the last one's suffixes.
__kernel GROUP_OF(1) void clfft_box_columns(IMAGES(in), BUFFER(scratch) CLFFT_USERDATA) {
  __local lanes suffixes[CHUNK_ROWS][STRIP / LANES] ALIGNED, prefix[STRIP / LANES] ALIGNED,
      pixels[STRIP / LANES] ALIGNED;
  const long line = get_group_id(0) / STRIPS, image = line / CHUNKS / WALKS;
  const index left = get_group_id(0) % STRIPS * STRIP, chunk = line % CHUNKS, first = line / CHUNKS % WALKS * WALK;
  const clfft_image in = IMAGE(in, image);
  const int length = min((index)CHUNK_ROWS, HEIGHT - chunk * CHUNK_ROWS);
  const int vectors = min((index)STRIP, (index)(SCRATCH_PITCH - left)) / LANES;

  for (index period = first; period <= first + WALK; ++period) {
    const index start = period * HEIGHT + chunk * CHUNK_ROWS;
    for (int v = 0; v < vectors; ++v) prefix[v] = 0;
    for (int i = 0; i < length; ++i) {
      clfft_read_line(&in, start + i - RADIUS_Y, left, vectors * LANES, (__local real*)pixels CLFFT_PASS_USERDATA);
      const index y = start - HEIGHT + i;
      for (int v = 0; v < vectors; ++v) {
        if (period > first && y < ROWS) WRITE_LANES(ENDS(image, y) + left + v * LANES, suffixes[i][v] + prefix[v]);
        prefix[v] += suffixes[i][v] = pixels[v];
      }
    }
    if (HAS_MIDDLES && (period > first || first == 0))
      for (int v = 0; v < vectors; ++v) WRITE_LANES(TOTALS(image, period, chunk) + left + v * LANES, prefix[v]);
    if (start >= ROWS) break;
    for (int i = length - 2; i >= 0; --i)
      for (int v = 0; v < vectors; ++v) suffixes[i][v] += suffixes[i + 1][v];
  }
}

// Along a row, a window is LANES interleaved combs of TEETH pixels, and a few pixels more. Each lane sums its own combs
// from suffixes and prefixes, and then neighbouring lanes are added up.
#define TEETH (WIDTH / LANES)
#define RESULT_VECTORS ((SEGMENT + LANES - 1) / LANES)

OUTLINE void clfft_sum_along(__local const lanes* line, __local lanes* sums) {
  for (int first = 0; TEETH > 0 && first <= RESULT_VECTORS; first += TEETH) {
    lanes suffix = 0, prefix = 0;
    for (int v = first + TEETH - 1; v >= first; --v) sums[v] = suffix += line[v];
    for (int v = first + 1; v < min(first + TEETH, RESULT_VECTORS + 1); ++v) sums[v] += prefix += line[v + TEETH - 1];
  }

  __local const real* const pixels = (__local const real*)line;
  real rim = EXCESS_X > 0 && !WRAP ? pixels[0] + pixels[WIDTH - 1] : 0;
  for (int x = 0; EXCESS_X > 0 && WRAP && x < COLUMNS; x += TERMS) {
    real part = 0;
    for (int k = x; k < min(x + TERMS, (int)COLUMNS); ++k) part += pixels[k];
    rim += part;
  }

  for (int v = 0; v < RESULT_VECTORS; ++v) {
    lanes sum = 0;
    UNROLL for (int i = 0; i < WIDTH % LANES; ++i) sum += READ_LANES(pixels + (v + TEETH) * LANES + i);
    if (TEETH > 0) UNROLL for (int i = 0; i < LANES; ++i) sum += READ_LANES((__local real*)(sums + v) + i);
    sums[v] = sum + (real)EXCESS_X * rim;
  }
}

__kernel GROUP_OF(1) void clfft_box_rows(BUFFER(scratch), IMAGES(out) CLFFT_USERDATA) {
  __local lanes pixels[LINE_LENGTH / LANES] ALIGNED, sums[LINE_LENGTH / LANES] ALIGNED;
  const long first_line = get_group_id(0) / SEGMENTS * LINES;
  const index left = get_group_id(0) % SEGMENTS * SEGMENT;
  for (long line = first_line; line < min(first_line + LINES, (long)BATCH * ROWS); ++line) {
    const index y = line % ROWS;
    const clfft_image ends = ENDS_OF(line / ROWS, y), middles = MIDDLES_OF(line / ROWS, y),
                      out = IMAGE(out, line / ROWS);
    clfft_read_line(&ends, 0, left - RADIUS_X, LINE_LENGTH, (__local real*)pixels CLFFT_PASS_USERDATA);
    if (HAS_MIDDLES) {
      clfft_read_line(&middles, 0, left - RADIUS_X, LINE_LENGTH, (__local real*)sums CLFFT_PASS_USERDATA);
      for (int v = 0; v < LINE_LENGTH / LANES; ++v) pixels[v] += sums[v];
    }
    clfft_sum_along(pixels, sums);
    clfft_write_line(&out, y, left, SEGMENT, (__local real*)sums CLFFT_PASS_USERDATA);
  }
}
