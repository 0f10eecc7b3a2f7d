// The kernel for the stages of signal processing. Each element of its target is a sum over its source, in a fixed
// order.

enum { CUT, POWER, OVERLAP_ADD };
enum { ZERO, REFLECTED, ODD, CONSTANT, WRAPPED };

// Kahan's sum, since a frame's mean may have millions of terms. An infinite one has no error to carry.
typedef struct {
  real2 total, excess;
} Sum;

INLINE Sum plus(Sum sum, real2 term) {
  const real2 corrected = term - sum.excess, total = sum.total + corrected;
  const Sum result = {total, isfinite(total) ? (total - sum.total) - corrected : (real2)(0)};
  return result;
}

typedef struct {
  Array source;
  __global const Gathering* how;
  __global const real* tables;
} Reader;

INLINE real window_at(const Reader* reader, long n) {
  return reader->how->window < 0 ? 1 : reader->tables[reader->how->window + n];
}

INLINE real2 element(const Reader* reader, long start, long n) {
  return load(&reader->source, start + n * reader->source.stride) * reader->source.gain;
}

// A sample of the signal, or of its padding.
OUTLINE real2 sample(const Reader* reader, long start, long n) {
  const long samples = reader->how->samples, margin = reader->how->margin, ends = reader->how->ends;
  if (n >= 0 && n < samples) return element(reader, start, n);
  if (ends == ZERO || n < -margin || n >= samples + margin) return 0;
  const long end = n < 0 ? 0 : samples - 1;
  if (ends == CONSTANT) return element(reader, start, end);
  if (ends == WRAPPED) return element(reader, start, n < 0 ? n + samples : n - samples);
  const real2 mirror = element(reader, start, 2 * end - n);
  return ends == ODD ? 2 * element(reader, start, end) - mirror : mirror;
}

OUTLINE void find_means(__local real2* means, __local const Starts* starts, const Reader* reader, int width,
                        int thread) {
  const Gathering how = *reader->how;
  for (int c = thread; c < width; c += THREADS) {
    Sum sum = {(real2)(0), (real2)(0)};
    for (long n = 0; how.removes_mean && n < how.length; ++n)
      sum = plus(sum, sample(reader, starts->source[c], how.start + starts->extra[c] * how.hop + n));
    means[c] = sum.total / (real)how.length;
  }
}

// The taps of a frame lie a period apart.
INLINE real2 cut(const Reader* reader, long start, long frame, long i, long period, real2 mean) {
  const long first = reader->how->start + frame * reader->how->hop;
  real2 sum = 0;
  for (long n = i; n < reader->how->length; n += period)
    sum += (sample(reader, start, first + n) - mean) * window_at(reader, n);
  return sum;
}

// `start` is where the part would begin if all those before it were full.
INLINE real power(const Reader* reader, long start, long part, long bin, real scale) {
  __global const Gathering* const how = reader->how;
  const long group = how->parts == 1 ? part : part / how->parts, full = part * how->terms;
  const long first = full - group * (how->parts * how->terms - how->group);
  const long end = min(min(first + how->terms, (group + 1) * how->group), how->count);
  Sum sum = {(real2)(0), (real2)(0)};
  for (long frame = first; frame < end; ++frame) {
    const real2 x = element(reader, start + (frame - full) * how->frame_stride, bin) * scale;
    const real square = how->adds_sums ? x.x * scale : x.x * x.x + x.y * x.y;
    sum = plus(sum, (real2)(!how->magnitude ? square : how->adds_sums ? fabs(x.x) : sqrt(square), 0));
  }
  const real value = sum.total.x * (bin >= how->first_doubled && bin < how->end_doubled ? 2 : 1);
  if (how->floor < 0) return value;
  const real least = reader->tables[how->floor];
  return (how->magnitude ? 20 : 10) * log10(value < least ? least : value);
}

// fft/frames.hpp explains the corrections.
INLINE real2 overlapped(const Reader* reader, long start, long i) {
  __global const Gathering* const how = reader->how;
  const long hop = how->hop, last = (i - how->start) / hop, j = i - how->start - last * hop, overlaps = how->overlaps;
  real2 sum = 0;
  for (long frame = last, n = j; frame >= 0 && n < how->length; --frame, n += hop)
    if (frame < how->count) sum += element(reader, start + frame * how->frame_stride, n) * window_at(reader, n);
  if (how->corrections < 0) return sum;
  const long row = last < overlaps ? last : last < how->count ? 2 * overlaps : last - how->count + overlaps;
  return sum * reader->tables[how->corrections + row * hop + j];
}

OUTLINE void gather_tile(__local const Starts* starts, __local const real2* means, __global const Task* task,
                         const Reader* reader, const Array* array, long begin, int width, int thread) {
  Array target = *array;
  const real scale = target.gain.x;
  const long job = reader->how->job;
  if (job == POWER) target.gain = 1;
  const uint count = task->length - begin < task->span ? task->length - begin : task->span;
  for (uint pair = thread; pair < count * width; pair += THREADS) {
    const uint c = pair / count;
    const long i = begin + pair - c * count, start = starts->source[c], frame = starts->extra[c];
    const real2 value = job == CUT     ? cut(reader, start, frame, i, task->length, means[c])
                        : job == POWER ? (real2)(power(reader, start, frame, i, scale), 0)
                                       : overlapped(reader, start, i);
    store(&target, starts->target[c] + i * target.stride, value);
  }
}

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void clfft_gather(PARAMETERS) {
  __local Starts starts;
  __local real2 means[MOST_COLUMNS];
  __global const Task* const task = tasks + task_index;
  const int thread = get_local_id(0);
  const uint parts = (task->length + task->span - 1) / task->span, group = get_group_id(0);
  const long first = group / parts * task->width;
  const int width = columns - first < task->width ? columns - first : task->width;
  const Reader reader = {SOURCE_ARRAY, &task->gathering, (__global const real*)constants};
  const Array target = TARGET_ARRAY;
  find_starts(&starts, task, first, columns, items, thread);
  SYNCHRONISE;
  find_means(means, &starts, &reader, width, thread);
  SYNCHRONISE;
  gather_tile(&starts, means, task, &reader, &target, group % parts * task->span, width, thread);
}
