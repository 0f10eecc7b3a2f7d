// The kernel that transforms: it loads a tile, follows its task's instructions on it, and stores it.
//
// A tile is a row of cells. A cell has one element of LANES columns, and the cells of those columns are neighbours.
// So to a butterfly further columns are just further blocks.

typedef struct {
  lanes re, im;
} __attribute__((aligned(2 * sizeof(lanes)))) Cell;

// The gaps spread strides of 16 and 256 over the banks of local memory, or over the sets of a cache.
INLINE int padded(int place) { return place + (place >> 4) + (place >> 8); }

INLINE Cell cell_times(Cell a, lanes re, lanes im) {
  const Cell product = {a.re * re - a.im * im, a.re * im + a.im * re};
  return product;
}

INLINE int place_of(__global const int* places, int k) { return places == 0 ? k : places[k]; }

#if LANES == 1

// Several loads are under way before the first is needed.
OUTLINE void load_tile(__local Cell* tile, __local const Starts* starts, const Array* array, int length, int span,
                       int width, int thread) {
  const Array source = *array;
  const int inner_count = source.by_rows ? length : width;
  const uint reciprocal = reciprocal_of(inner_count);
  for (int first = thread; first < length * width; first += 8 * THREADS) {
    real2 values[8];
    int cells[8];
    UNROLL for (int i = 0; i < 8; ++i) {
      const int pair = first + i * THREADS, outer = quotient(pair, reciprocal), inner = pair - outer * inner_count;
      const int c = source.by_rows ? outer : inner, n = source.by_rows ? inner : outer;
      cells[i] = padded(c * span + n);
      values[i] = pair < length * width ? load(&source, starts->source[c] + n * source.stride) : 0;
    }
    UNROLL for (int i = 0; i < 8; ++i) {
      const Cell cell = {values[i].x, values[i].y * source.gain.y};
      if (first + i * THREADS < length * width) tile[cells[i]] = cell;
    }
  }
}

OUTLINE void store_tile(__local const Cell* tile, __local const Starts* starts, const Array* array,
                        __global const int* places, int length, int span, int width, int thread) {
  const Array target = *array;
  const int outer_count = target.by_rows ? width : length, inner_count = target.by_rows ? length : width;
  FOR_EACH(outer, outer_count, inner, inner_count) {
    const int c = target.by_rows ? outer : inner, k = target.by_rows ? inner : outer;
    const Cell cell = tile[padded(c * span + place_of(places, k))];
    store(&target, starts->target[c] + k * target.stride, (real2)(cell.re, cell.im));
  }
}

#else

// A CPU's tile has LANES columns. Where they are neighbours in memory, or each is contiguous, whole vectors move.
typedef lanes loose_lanes __attribute__((aligned(sizeof(real))));
#define VECTOR_AT(array, at) ((__global loose_lanes*)((__global real*)(array).re + (at)))

INLINE bool are_neighbours(__local const long* starts) {
  bool all = true;
  for (int c = 1; c < LANES; ++c) all &= starts[c] == starts[0] + 2 * c;
  return all;
}

// Each round rotates the bits of an element's number by one.
INLINE void transpose(lanes* rows) {
  UNROLL for (int round = 1; round < LANES; round *= 2) {
    lanes next[LANES];
    UNROLL for (int i = 0; i < LANES / 2; ++i) {
      next[i] = (lanes)(rows[2 * i].even, rows[2 * i + 1].even);
      next[i + LANES / 2] = (lanes)(rows[2 * i].odd, rows[2 * i + 1].odd);
    }
    UNROLL for (int i = 0; i < LANES; ++i) rows[i] = next[i];
  }
}

OUTLINE void load_tile(__local Cell* tile, __local const Starts* starts, const Array* array, int length, int span,
                       int width, int thread) {
  const Array source = *array;
  int n = 0;
  if (is_interleaved(&source) && are_neighbours(starts->source)) {
    for (; n < length; ++n) {
      __global const loose_lanes* const pairs = VECTOR_AT(source, starts->source[0] + n * source.stride);
      const lanes low = pairs[0], high = pairs[1];
      const Cell cell = {(lanes)(low.even, high.even), (lanes)(low.odd, high.odd) * source.gain.y};
      tile[padded(n)] = cell;
    }
  } else if (is_interleaved(&source) && source.stride == 2) {
    for (; n + LANES / 2 <= length; n += LANES / 2) {
      lanes rows[LANES];
      UNROLL for (int c = 0; c < LANES; ++c) rows[c] = *VECTOR_AT(source, starts->source[c] + 2 * n);
      transpose(rows);
      UNROLL for (int i = 0; i < LANES / 2; ++i) {
        const Cell cell = {rows[2 * i], rows[2 * i + 1] * source.gain.y};
        tile[padded(n + i)] = cell;
      }
    }
  }
  for (; n < length; ++n) {
    __local real* const cell = (__local real*)&tile[padded(n)];
    tile[padded(n)].re = tile[padded(n)].im = 0;
    for (int c = 0; c < width; ++c) {
      const real2 value = load(&source, starts->source[c] + n * source.stride);
      cell[c] = value.x;
      cell[c + LANES] = value.y * source.gain.y;
    }
  }
}

OUTLINE void store_tile(__local const Cell* tile, __local const Starts* starts, const Array* array,
                        __global const int* places, int length, int span, int width, int thread) {
  const Array target = *array;
  int k = 0;
  if (is_interleaved(&target) && are_neighbours(starts->target)) {
    for (; k < length; ++k) {
      const Cell cell = tile[padded(place_of(places, k))];
      const lanes re = cell.re * target.gain.x, im = cell.im * target.gain.y;
      lanes low = 0, high = 0;
      low.even = re.lo, low.odd = im.lo, high.even = re.hi, high.odd = im.hi;
      __global loose_lanes* const pairs = VECTOR_AT(target, starts->target[0] + k * target.stride);
      pairs[0] = low, pairs[1] = high;
    }
  } else if (is_interleaved(&target) && target.stride == 2) {
    for (; k + LANES / 2 <= length; k += LANES / 2) {
      lanes rows[LANES];
      UNROLL for (int i = 0; i < LANES / 2; ++i) {
        const Cell cell = tile[padded(place_of(places, k + i))];
        rows[2 * i] = cell.re * target.gain.x;
        rows[2 * i + 1] = cell.im * target.gain.y;
      }
      transpose(rows);
      UNROLL for (int c = 0; c < LANES; ++c) {
        if (c < width) *VECTOR_AT(target, starts->target[c] + 2 * k) = rows[c];
      }
    }
  }
  for (; k < length; ++k) {
    __local const real* const cell = (__local const real*)&tile[padded(place_of(places, k))];
    for (int c = 0; c < width; ++c)
      store(&target, starts->target[c] + k * target.stride, (real2)(cell[c], cell[c + LANES]));
  }
}

#endif

// Splitting is a step of decimation in frequency: butterflies, then twiddles. Joining is its transpose.
#define DEFINE_STEP(radix)                                                                                          \
  OUTLINE void step##radix(__local Cell* tile, __global const real2* twiddles, int distance, int cells, bool joins, \
                           int thread) {                                                                            \
    const int blocks = (uint)cells / (uint)(radix * distance);                                                      \
    FOR_EACH(block, blocks, j, distance) {                                                                          \
      const int first = block * radix * distance + j;                                                               \
      Cell x[radix];                                                                                                \
      UNROLL for (int q = 0; q < radix; ++q) x[q] = tile[padded(first + q * distance)];                             \
      if (distance > 1 && joins) TURN(radix);                                                                       \
      BUTTERFLY##radix;                                                                                             \
      if (distance > 1 && !joins) TURN(radix);                                                                      \
      UNROLL for (int q = 0; q < radix; ++q) tile[padded(first + q * distance)] = x[q];                             \
    }                                                                                                               \
  }
#define TURN(radix)                             \
  UNROLL for (int q = 1; q < radix; ++q) x[q] = \
      cell_times(x[q], twiddles[j + q * distance].x, twiddles[j + q * distance].y)
FOR_EACH_RADIX(DEFINE_STEP)

// Elements past the table's end become zeros.
OUTLINE void multiply(__local Cell* tile, __global const real2* table, int count, __global const int* places, int span,
                      int rows, int thread) {
  FOR_EACH(row, rows, k, span) {
    __local Cell* const cell = &tile[padded(row * span + place_of(places, k))];
    Cell product = {0, 0};
    if (k < count) product = cell_times(*cell, table[k].x, table[k].y);
    *cell = product;
  }
}

// Between two factors of an axis, frequency k of the column with the coordinate r is multiplied by w^(k r).
OUTLINE void twiddle(__local Cell* tile, __local const Starts* starts, __global const real2* constants,
                     __global const Task* task, __global const int* places, int rows, int thread) {
  const RootTables roots = task->roots;
  const int length = task->length, span = task->span;
  FOR_EACH(row, rows, k, length) {
    __local Cell* const cell = &tile[padded(row * span + place_of(places, k))];
    union {
      Cell cell;
      real parts[2][LANES];
    } coarse, fine;
    UNROLL for (int lane = 0; lane < LANES; ++lane) {
      const long i = k * starts->extra[row * LANES + lane];
      const real2 a = constants[roots.coarse + (i >> roots.bits)];
      const real2 b = constants[roots.fine + (i & ((1L << roots.bits) - 1))];
      coarse.parts[0][lane] = a.x, coarse.parts[1][lane] = a.y, fine.parts[0][lane] = b.x, fine.parts[1][lane] = b.y;
    }
    const Cell rest = cell_times(coarse.cell, fine.cell.re, fine.cell.im);
    *cell = cell_times(*cell, coarse.cell.re + rest.re, coarse.cell.im + rest.im);
  }
}

#define CALL_STEP(r) \
  if (radix == r) step##r(tile, table, count, rows* span, code == JOIN, thread);

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void clfft_sweep(PARAMETERS) {
  __local Cell tile[TILE_CELLS];
  __local Starts starts;
  __global const Task* const task = tasks + task_index;
  const int thread = get_local_id(0), length = task->length, span = task->span;
  const long first = get_group_id(0) * task->width;
  const int width = columns - first < task->width ? columns - first : task->width, rows = (width + LANES - 1) / LANES;
  __global const int* const places = (__global const int*)constants + task->places;
  __global const int* const result = task->is_scrambled ? places : 0;
  const Array source = SOURCE_ARRAY, target = TARGET_ARRAY;
  find_starts(&starts, task, first, columns, items, thread);
  SYNCHRONISE;
  load_tile(tile, &starts, &source, length, span, width, thread);
  SYNCHRONISE;
  for (int i = 0; i < task->instruction_count; ++i) {
    __global const Instruction* const next = &task->instructions[i];
    __global const real2* const table = constants + next->table;
    const int code = next->code, radix = next->radix, count = next->count;
    FOR_EACH_RADIX(CALL_STEP)
    if (code == MULTIPLY || code == MULTIPLY_SCRAMBLED)
      multiply(tile, table, count, code == MULTIPLY ? 0 : places, span, rows, thread);
    if (code == TWIDDLE) twiddle(tile, &starts, constants, task, result, rows, thread);
    SYNCHRONISE;
  }
  store_tile(tile, &starts, &target, result, length, span, width, thread);
}
