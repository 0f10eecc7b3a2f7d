// A work-item takes one chunk of one column through WALK periods, and keeps the last one's suffixes in registers.
__kernel GROUP_OF(COLUMN_THREADS) void clfft_box_columns(IMAGES(in), BUFFER(scratch) CLFFT_USERDATA) {
  const long line = get_global_id(0) / SCRATCH_PITCH, image = line / CHUNKS / WALKS;
  const index x = get_global_id(0) % SCRATCH_PITCH, chunk = line % CHUNKS, first = line / CHUNKS % WALKS * WALK;
  if (image >= BATCH || x >= COLUMNS) return;
  const clfft_image in = IMAGE(in, image);
  const int length = HEIGHT % CHUNK_ROWS == 0 ? CHUNK_ROWS : min((index)CHUNK_ROWS, HEIGHT - chunk * CHUNK_ROWS);

  real suffixes[CHUNK_ROWS];
  UNROLL for (int i = 0; i < CHUNK_ROWS; ++i) suffixes[i] = 0;
#pragma unroll 1
  for (index period = first; period <= first + WALK; ++period) {
    const index start = period * HEIGHT + chunk * CHUNK_ROWS;
    real pixels[CHUNK_ROWS];
    UNROLL for (int i = 0; i < CHUNK_ROWS; ++i) {
      const real pixel = clfft_pixel(in, start + min(i, length - 1) - RADIUS_Y, x CLFFT_PASS_USERDATA);
      pixels[i] = i < length ? pixel : 0;
    }

    const int results = period == first ? 0 : min((index)length, ROWS - (start - HEIGHT));
    __global real* const ends = ENDS(image, start - HEIGHT) + x;
    real prefix = 0, suffix = 0;
    UNROLL for (int i = 0; i < CHUNK_ROWS; ++i) {
      if (i < results) ends[(long)i * SCRATCH_PITCH] = suffixes[i] + prefix;
      prefix += pixels[i];
    }
    if (HAS_MIDDLES && (period > first || first == 0)) TOTALS(image, period, chunk)[x] = prefix;
    if (start >= ROWS) break;
    UNROLL for (int i = CHUNK_ROWS - 1; i >= 0; --i) suffixes[i] = suffix += pixels[i];
  }
}

// Along a row, the chunks are the runs of RUN pixels that belong to the work-items. RUN is odd, so that they read
// different banks. A group stages LINES segments of rows, each with the rest of its last window, in LINE_LENGTH pixels.

#define ROUNDS ((RUN + IN_FLIGHT - 1) / IN_FLIGHT)
#define ROUND_READS ((RUN + ROUNDS - 1) / ROUNDS)

// The sum of `length` pixels from the start of a run. It doubles the work-items' totals into sums of 2, 4, ... runs,
// and takes those that the binary digits of the length call for.
INLINE real clfft_span(__local const real* staged, __local real* levels, real total, uint run, uint length) {
  const uint item = get_local_id(0), last = ROW_THREADS - 1, runs = length / RUN;
  real sum = 0;
  for (uint digit = 0; runs >> digit != 0; ++digit) {
    __local real* const level = levels + digit % 2 * ROW_THREADS;
    level[item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint taken = runs & 1u << digit;
    sum += taken != 0 ? level[min(run, last)] : 0;
    run += taken;
    total += level[min(item + (1u << digit), last)];
  }
  for (uint i = 0; i < length % RUN; ++i) sum += staged[min(run, last) * RUN + i];
  return sum;
}

__kernel GROUP_OF(ROW_THREADS) void clfft_box_rows(BUFFER(scratch), IMAGES(out) CLFFT_USERDATA) {
  __local real staged[(ROW_THREADS + 1) * RUN], levels[2 * ROW_THREADS];
  const uint item = (uint)get_local_id(0) % ROW_THREADS, group = get_group_id(0);
  const line_number first_line = (line_number)(group / SEGMENTS) * LINES, last_line = (long)BATCH * ROWS - 1;
  const index left = group % SEGMENTS * SEGMENT;

#pragma unroll 1
  for (uint round = 0; round < ROUNDS; ++round) {
    real held[ROUND_READS];
    UNROLL for (int k = 0; k < ROUND_READS; ++k) {
      const uint n = item + min(round * ROUND_READS + k, (uint)(RUN - 1)) * ROW_THREADS;
      const line_number line = min(first_line + (LINES > 1 ? n / LINE_LENGTH : 0), last_line);
      const index x = left + (index)(LINES > 1 ? n % LINE_LENGTH : n) - RADIUS_X, y = line % ROWS;
      const clfft_image ends = ENDS_OF(line / ROWS, y), middles = MIDDLES_OF(line / ROWS, y);
      held[k] = clfft_pixel(ends, 0, x CLFFT_PASS_USERDATA);
      if (HAS_MIDDLES) held[k] += clfft_pixel(middles, 0, x CLFFT_PASS_USERDATA);
    }
    UNROLL for (int k = 0; k < ROUND_READS; ++k) {
      if (round * ROUND_READS + k < RUN) staged[item + (round * ROUND_READS + k) * ROW_THREADS] = held[k];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Work-items past the segment have a total to give, and no results.
  __local real* const own = staged + item * RUN;
  const bool has_results = item * RUN % LINE_LENGTH < SEGMENT;
  real sums[RUN], total = 0;
  UNROLL for (int i = RUN - 1; i >= 0; --i) sums[i] = total += own[i];

  real rest = WIDTH < RUN ? 0 : clfft_span(staged, levels, total, item + 1, WIDTH - RUN);
  if (EXCESS_X > 0 && WRAP) {
    barrier(CLK_LOCAL_MEM_FENCE);
    rest += (real)EXCESS_X * clfft_span(staged, levels, total, item, COLUMNS);
  }
  if (has_results) {
    if (EXCESS_X > 0 && !WRAP) rest += (real)EXCESS_X * (own[0] + own[WIDTH - 1]);
    real prefix = 0;
    UNROLL for (int i = 0; i < RUN; ++i) {
#if WIDTH < RUN
      sums[i] = rest;
      UNROLL for (int j = 0; j < WIDTH; ++j) sums[i] += own[i + j];
#else
      sums[i] = sums[i] + prefix + rest;
      prefix += own[WIDTH + i];
#endif
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int i = 0; i < RUN; ++i) own[i] = sums[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLL for (int k = 0; k < RUN; ++k) {
    const uint n = item + k * ROW_THREADS, place = LINES > 1 ? n % LINE_LENGTH : n;
    const line_number line = first_line + (LINES > 1 ? n / LINE_LENGTH : 0);
    const clfft_image out = IMAGE(out, line / ROWS);
    if (line <= last_line && place < min((index)SEGMENT, COLUMNS - left))
      clfft_put_pixel(out, line % ROWS, left + place, SCALE * staged[n] CLFFT_PASS_USERDATA);
  }
}
