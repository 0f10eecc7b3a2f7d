// The kernel that does all but transform: it pads, reorders, converts, multiplies, and tangles real spectra.

// With a = Z[k] and b = conj Z[N/2 - k], the spectrum of real data is (a + b - i w^k (a - b)) / 2, where Z is that of
// its pairs of samples. The other sign, and no halving, leads back.
INLINE real2 tangled(real2 a, real2 b, real2 w, real sign) {
  const real2 turned = times(w, a - b);
  return (a + b + (real2)(-turned.y, turned.x) * sign) * (sign < 0 ? (real)0.5f : 1);
}

INLINE real2 load_with_gain(const Array* source, long at, real2 gain) {
  if (gain.x == 0) return 0;
  const real2 value = load(source, at) * gain;
  return (real2)(value.x, gain.y == 0 ? 0 : value.y);
}

OUTLINE void move_run(__local const Starts* starts, __global const Task* task, __global const Run* given,
                      const Array* source_array, const Array* target_array, __global const real2* constants,
                      __global const real2* factors, long begin, int width, int thread) {
  const Run run = *given;
  const Array source = *source_array, target = *target_array;
  const RootTables roots = task->roots;
  const long first = run.first > begin ? run.first : begin, factor_stride = task->factor_stride;
  const long end = run.end < begin + task->span ? run.end : begin + task->span;
  if (end <= first) return;
  const real sign = (int)task->tangle;
  const bool has_factors = task->has_factors != 0;
  const real2 gain = source.gain * (real2)((int)run.real_gain, (int)run.imaginary_gain);
  const int count = end - first, outer_count = source.by_rows ? width : count;
  const int inner_count = source.by_rows ? count : width;
  FOR_EACH(outer, outer_count, inner, inner_count) {
    const int c = source.by_rows ? outer : inner;
    const long i = first + (source.by_rows ? inner : outer), start = starts->source[c];
    real2 value = load_with_gain(&source, start + run.source + i * run.source_step, gain);
    if (sign != 0) {
      const real2 mirror = load_with_gain(&source, start + run.mirror - i * run.source_step, (real2)(gain.x, -gain.y));
      value = tangled(value, mirror, root(constants, roots, i), sign);
    }
    if (has_factors && gain.x != 0) value = times(value, factors[starts->extra[c] + i * factor_stride]);
    store(&target, starts->target[c] + run.target + i * run.target_step, value);
  }
}

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void clfft_move(PARAMETERS) {
  __local Starts starts;
  __global const Task* const task = tasks + task_index;
  const int thread = get_local_id(0);
  const uint parts = (task->length + task->span - 1) / task->span, group = get_group_id(0);
  const long first = group / parts * task->width;
  const int width = columns - first < task->width ? columns - first : task->width;
  const Array source = SOURCE_ARRAY, target = TARGET_ARRAY;
  find_starts(&starts, task, first, columns, items, thread);
  SYNCHRONISE;
  for (int r = 0; r < task->run_count; ++r)
    move_run(&starts, task, &task->runs[r], &source, &target, constants,
             (__global const real2*)(factors + factor_offset), group % parts * task->span, width, thread);
}
