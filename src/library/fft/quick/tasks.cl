// What the quick kernels share. task.hpp explains the structs, and source.cpp defines the names in capitals.

typedef struct {
  long stride, by_rows, is_real, storage;
} TaskSide;

enum { NATIVE, HALF, INT8, UINT8, INT16, UINT16 };

typedef struct {
  long count, source, target, extra;
} Dimension;

typedef struct {
  long coarse, fine, bits;
} RootTables;

enum { SPLIT, JOIN, MULTIPLY, MULTIPLY_SCRAMBLED, TWIDDLE };

typedef struct {
  long code, radix, count, table;
} Instruction;

typedef struct {
  long first, end, source, source_step, mirror, target, target_step, real_gain, imaginary_gain;
} Run;

typedef struct {
  long job, samples, length, hop, start, count, overlaps, margin, ends, removes_mean, frame_stride;
  long group, parts, terms, adds_sums, magnitude, first_doubled, end_doubled, window, corrections, floor;
} Gathering;

typedef struct {
  TaskSide source, target;
  long length, span, width, dimension_count, instruction_count, run_count;
  long places, is_scrambled, tangle, has_factors, factor_stride;
  RootTables roots;
  Gathering gathering;
  Dimension dimensions[18];
  Instruction instructions[20];
  Run runs[5];
} Task;

// All kernels take the same arguments.
#define PARAMETERS                                                                                                \
  __global char *source_re, long source_re_offset, __global char *source_im, long source_im_offset,               \
      __global char *target_re, long target_re_offset, __global char *target_im, long target_im_offset,           \
      real source_imaginary_gain, real target_real_gain, real target_imaginary_gain,                              \
      __global const Task *restrict tasks, long task_index, __global const real2 *restrict constants, long items, \
      long columns, __global const char *restrict factors, long factor_offset

// Where the columns of a tile begin. Those past the last column repeat it.
typedef struct {
  long source[MOST_COLUMNS], target[MOST_COLUMNS], extra[MOST_COLUMNS];
} Starts;

typedef struct {
  __global char *re, *im;
  long stride;
  real2 gain;
  int storage;
  bool by_rows, is_real;
} Array;

INLINE Array array_of(__global const TaskSide* side, __global char* re, __global char* im, real2 gain) {
  const Array array = {re, im, side->stride, gain, (int)side->storage, side->by_rows != 0, side->is_real != 0};
  return array;
}

#define SOURCE_ARRAY \
  array_of(&task->source, source_re + source_re_offset, source_im + source_im_offset, (real2)(1, source_imaginary_gain))
#define TARGET_ARRAY                                                                  \
  array_of(&task->target, target_re + target_re_offset, target_im + target_im_offset, \
           (real2)(target_real_gain, target_imaginary_gain))

INLINE bool is_interleaved(const Array* a) {
  return !a->is_real && a->storage == NATIVE && a->im == a->re + sizeof(real);
}

OUTLINE real converted(__global const char* plane, long at, int storage) {
#if HAS_HALVES
  if (storage == HALF) return vload_half(0, (__global const half*)plane + at);
#endif
  return storage == INT8    ? plane[at]
         : storage == UINT8 ? ((__global const uchar*)plane)[at]
         : storage == INT16 ? ((__global const short*)plane)[at]
                            : ((__global const ushort*)plane)[at];
}

// Without the array's gain.
INLINE real2 load(const Array* a, long at) {
  if (a->storage != NATIVE)
    return (real2)(converted(a->re, at, a->storage), a->is_real ? 0 : converted(a->im, at, a->storage));
  return (real2)(((__global const real*)a->re)[at], a->is_real ? 0 : ((__global const real*)a->im)[at]);
}

INLINE void store(const Array* a, long at, real2 value) {
  value *= a->gain;
#if HAS_HALVES
  if (a->storage == HALF) {
    vstore_half_rte(value.x, 0, (__global half*)a->re + at);
    if (!a->is_real) vstore_half_rte(value.y, 0, (__global half*)a->im + at);
    return;
  }
#endif
  __global real* const re = (__global real*)a->re + at;
  if (THREADS > 1 && is_interleaved(a) && (size_t)re % sizeof(real2) == 0) {
    *(__global real2*)re = value;
    return;
  }
  *re = value.x;
  if (!a->is_real) ((__global real*)a->im)[at] = value.y;
}

INLINE real2 times(real2 a, real2 b) { return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// The fine factor is stored less 1, so that its rounding hardly counts.
INLINE real2 root(__global const real2* constants, RootTables roots, long i) {
  const real2 coarse = constants[roots.coarse + (i >> roots.bits)];
  return coarse + times(coarse, constants[roots.fine + (i & ((1L << roots.bits) - 1))]);
}

// Division by a number that is known only at run time, exact while dividend times divisor is below 2^31.
INLINE uint reciprocal_of(int divisor) { return 0x80000000u / (uint)divisor + 1; }
INLINE int quotient(int dividend, uint reciprocal) { return (int)((ulong)(uint)dividend * reciprocal >> 31); }

// Shares out the pairs of an outer and an inner index among the work-items.
#if THREADS == 1
#define FOR_EACH(outer, outer_count, inner, inner_count) \
  for (int outer = 0; outer < (outer_count); ++outer)    \
    for (int inner = 0; inner < (inner_count); ++inner)
#else
#define FOR_EACH(outer, outer_count, inner, inner_count)                                                \
  for (int pair = thread, reciprocal = reciprocal_of(inner_count), outer, inner;                        \
       outer = quotient(pair, reciprocal), inner = pair - outer * (inner_count), outer < (outer_count); \
       pair += THREADS)
#endif

OUTLINE void find_starts(__local Starts* starts, __global const Task* task, long first, long columns, long items,
                         int thread) {
  for (int c = thread; c < task->width; c += THREADS) {
    ulong rest = first + c < columns ? first + c : columns - 1;
    long source = 0, target = 0, extra = 0;
    for (int d = 0; d < task->dimension_count; ++d) {
      const Dimension dimension = task->dimensions[d];
      const ulong count = dimension.count == 0 ? items : dimension.count;
      const ulong above = rest < count ? 0 : rest >> 32 == 0 ? (uint)rest / (uint)count : rest / count;
      const long digit = rest - above * count;
      source += digit * dimension.source;
      target += digit * dimension.target;
      extra += digit * dimension.extra;
      rest = above;
    }
    starts->source[c] = source;
    starts->target[c] = target;
    starts->extra[c] = extra;
  }
}
