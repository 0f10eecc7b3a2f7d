#include "ops/transpose/tiling.hpp"

#include <algorithm>
#include <numeric>

#include "ops/sizes.hpp"

namespace clfft::ops {
namespace {

namespace gpu {
constexpr Count threads = 256;
constexpr Count bytes_per_thread = 64;  // all in flight at once
constexpr Count most_words_per_thread = 32;
constexpr Count packed_bytes = 4;   // the word into which smaller elements are packed; at most 8
constexpr Count sector_bytes = 32;  // writing only part of one costs a read
constexpr Count band = 32;
}  // namespace gpu

namespace cpu {
constexpr Count tile_bytes = Count{64} << 10;
constexpr Count band = 1;
}  // namespace cpu

bool has_callbacks(const Target& target) { return target.pre || target.post; }

// The largest power of two that divides where every row starts.
Count row_alignment(const Matrix& matrix, Count batch) {
  const Count step = std::gcd(matrix.row_stride, batch > 1 ? matrix.distance : 0);
  return step & -step;
}

// A square of about `cells`, unless the matrices are too thin or too small to fill one.
void shape_tile(TransposeTiling& tiling, const TransposeProblem& problem, Count cells) {
  const Count rows = problem.a.rows / tiling.pack;
  const Count columns = problem.a.columns / tiling.pack;
  Count side = 1;
  while (4 * side * side <= cells) side *= 2;
  const auto rest = [&](Count taken) { return problem.in_place ? side : floor_power_of_two(cells / taken); };
  tiling.rows = std::min(rows, rest(std::min(columns, side)));
  tiling.columns = std::min(columns, rest(tiling.rows));
  const bool whole = tiling.rows == rows && tiling.columns == columns;
  tiling.matrices = whole ? std::min(problem.batch, cells / (rows * columns)) : 1;
}

// Small words waste most of each access, so this takes over wherever its square tiles fit. Two-byte elements are
// quicker skewed.
bool tile_by_bytes(TransposeTiling& tiling, const TransposeProblem& problem, const Target& target) {
  const Count bytes = problem.element_bytes;
  Count side = 128;
  while (side * side * bytes > 3 * gpu::threads * gpu::bytes_per_thread / 2) side /= 2;
  if (tiling.word_bytes >= gpu::packed_bytes || bytes == 2 || problem.in_place || has_callbacks(target) ||
      std::min(problem.a.rows, problem.a.columns) < 4 * side || tiling.threads < gpu::threads ||
      target.device.local_bytes < 3 * side * side * bytes / 2)
    return false;
  tiling.word_bytes = 1;
  tiling.words = bytes;
  tiling.rows = tiling.columns = side;
  tiling.skew = ceil_div(gpu::sector_bytes - 1, bytes) + 1;
  return tiling.by_bytes = true;
}

void tile_for_gpu(TransposeTiling& tiling, const TransposeProblem& problem, const Target& target) {
  const DeviceInfo& device = target.device;
  const Count cell_words = tiling.words * tiling.pack;
  const Count words_per_thread = std::min(gpu::most_words_per_thread, gpu::bytes_per_thread / tiling.word_bytes);
  const Count sector = gpu::sector_bytes / tiling.word_bytes;
  // Skewed tiles overlap in A, which neither callbacks nor a transpose in place allow.
  const bool may_skew = cell_words == 1 && !problem.in_place && !has_callbacks(target) &&
                        row_alignment(problem.b, problem.batch) < sector;

  tiling.band = gpu::band;
  tiling.threads = floor_power_of_two(std::min(gpu::threads, device.max_group_size));
  if (tile_by_bytes(tiling, problem, target)) return;
  for (Count cells = floor_power_of_two(tiling.threads * words_per_thread / cell_words);; cells /= 2) {
    shape_tile(tiling, problem, cells);
    tiling.skew = may_skew && tiling.rows >= 4 * sector && tiling.rows < problem.a.rows ? sector : 1;
    const Count staged = tiling.matrices * (tiling.rows + tiling.skew - 1) * (tiling.columns | 1) * cell_words;
    if (cells == 1 || staged * tiling.word_bytes * (problem.in_place ? 2 : 1) <= device.local_bytes) break;
  }
  tiling.threads =
      std::min(tiling.threads, ceil_power_of_two(tiling.matrices * tiling.rows * tiling.columns * tiling.words));
}

void tile_for_cpu(TransposeTiling& tiling, const TransposeProblem& problem, const Target& target) {
  const DeviceInfo& device = target.device;
  // Half of local memory leaves room for the padding of the rows.
  const Count bytes = std::min(cpu::tile_bytes, device.local_bytes / 2) / (problem.in_place ? 2 : 1);
  shape_tile(tiling, problem, floor_power_of_two(bytes / problem.element_bytes));
  tiling.band = cpu::band;
  if (tiling.words == 1 && tiling.word_bytes <= 8 && !has_callbacks(target))
    tiling.block = floor_power_of_two(std::clamp<Count>(device.vector_bytes / tiling.word_bytes, 1,
                                                        std::min({Count{16}, tiling.rows, tiling.columns})));
}

}  // namespace

Count packing_of(const TransposeProblem& problem, const Target& target) {
  const bool whole_words = gpu::packed_bytes % problem.element_bytes == 0;
  if (target.device.is_cpu || has_callbacks(target) || !whole_words) return 1;
  const Count pack = gpu::packed_bytes / problem.element_bytes;
  const Count common =
      std::gcd(std::gcd(problem.a.rows, problem.a.columns),
               std::gcd(row_alignment(problem.a, problem.batch), row_alignment(problem.b, problem.batch)));
  return common % pack == 0 ? pack : 1;
}

TransposeTiling tiling_of(const TransposeProblem& problem, const Target& target, Count pack) {
  const Count aligned_bytes = problem.element_bytes & -problem.element_bytes;
  TransposeTiling tiling{
      .word_bytes = aligned_bytes * pack, .words = problem.element_bytes / aligned_bytes, .pack = pack};
  (target.device.is_cpu ? tile_for_cpu : tile_for_gpu)(tiling, problem, target);
  tiling.down = ceil_div(problem.a.rows / pack + tiling.skew - 1, tiling.rows);
  tiling.across = ceil_div(problem.a.columns / pack, tiling.columns);
  tiling.groups_per_matrix = tiling.down * (problem.in_place ? tiling.down / 2 + 1 : tiling.across);
  return tiling;
}

}  // namespace clfft::ops
