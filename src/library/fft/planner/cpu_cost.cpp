// A core's time is the sum of its arithmetic, its shuffles and its waits for each level of memory. The thresholds in
// bytes stand for the sizes of the first two levels of cache.
#include "fft/planner/cpu_cost.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fft/planner/amd_cpu_weights.hpp"
#include "fft/planner/cost.hpp"
#include "fft/planner/frame_cost.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

constexpr Count page = 4096, cache_way = 16 * page;

// How often `free` must be doubled to reach `amount`, up to four times.
double doublings(double amount, double free) { return std::clamp(std::log2(amount / free), 0.0, 4.0); }

struct TileCost {
  const Pass& pass;
  const Sweep& sweep;
  const Mapping& mapping;
  const CpuWeights& w;
  double miss;  // the share of the arrays that comes from memory

  // Of moving one vector of complex numbers between a view and registers, beyond a plain load or store.
  [[nodiscard]] double access(const Step& step, const View& view) const {
    if (!sweep.tiling.lane_dim) return 0;
    if (view.array.carry && view.array.carry->shift == 0) return w.tile_access;
    const bool reads = &view == &sweep.reader;
    const Strides strides = view.strides();
    const Count lane_stride = strides[*sweep.tiling.lane_dim];
    const bool along_rows = step.kind == Step::Kind::digit
                                ? step.done * step.rest == 1 && strides[step.dim] == 1
                                : !step.loops.empty() && strides[step.loops.front().dim] == 1;
    double each = 0;
    if (lane_stride != 1 && along_rows) each += reads ? w.transposed_read : w.transposed_write;
    if (lane_stride != 1 && !along_rows) each += reads ? w.gathered_read : w.scattered_write;
    if (lane_stride * element_bytes(view, mapping) % page == 0) each += reads ? w.aliased_read : w.aliased_write;
    const Dim& dim = sweep.dims[*sweep.tiling.lane_dim];
    // The last vector along the dimension is partial, and goes lane by lane.
    if (!dim.per_item && dim.extent % mapping.lanes != 0 && (!sweep.repeatable || dim.extent < mapping.lanes))
      each += w.partial_lane / real(ceil_div(dim.extent, mapping.lanes));
    return each * mapping.lanes * real(addends(view)) + (view.stages.empty() ? 0 : w.staged);
  }

  // Where a fused pass streams its whole block, the shape of its tiles costs nothing in memory.
  [[nodiscard]] double memory(const View& view) const {
    const auto [bytes, run, pitch] = footprint(sweep, view, mapping);
    const Count block_bytes = pass.block_size * 2 * mapping.scalar_bytes;
    if (view.array.buffer == Buffer::local) return block_bytes > 24000 ? w.block_byte * bytes : 0;
    const double stream = (w.cache_byte + miss * w.memory_byte) * bytes, runs = bytes / real(run);
    if (pass.sweeps.size() > 1)
      return stream + (pitch != 0 && block_bytes > streamed_block_bytes ? w.block_run * runs : 0);
    if (pitch == 0) return stream + w.long_tile_byte * bytes * doublings(bytes, 32768);
    if (&view == &sweep.writer) return stream + w.written_run * runs;
    // Runs whose pitch has a large power of two in it compete for a few sets of the cache.
    const double sharing_a_set = runs * real(std::gcd(cache_way, pitch)) / cache_way;
    return stream + runs * (w.read_run + (pitch >= page && runs > 64 ? w.distant_run : 0)) +
           bytes * (w.crowded_byte * doublings(bytes, 16384) + w.same_set_byte * doublings(sharing_a_set, 4));
  }

  [[nodiscard]] double total() const {
    // Reading or writing one vector of the tile costs more as the tile outgrows each cache.
    const Count size = sweep.tile.size * mapping.element_bytes;
    const double tile_access = w.tile_access + (size > 24000 ? w.large_tile_access : 0) +
                               (size > 100000 ? w.larger_tile_access : 0) + (size > 250000 ? w.largest_tile_access : 0);
    const Count registers = mapping.device.vector_bytes >= 64 ? 32 : 16;
    const Count turns = mapping.device.splits_wide_vectors && mapping.lanes * mapping.scalar_bytes > 32 ? 2 : 1;
    double cost = w.tile + memory(sweep.reader) + memory(sweep.writer);
    for (const Step& step : sweep.steps) {
      const double in = &step == &sweep.steps.front() ? access(step, sweep.reader) : tile_access;
      const double out = &step == &sweep.steps.back() ? access(step, sweep.writer) : tile_access;
      // Each element takes two registers, and a twiddle two more.
      const double spills = real(std::max<Count>(0, 2 * elements(step) + 2 - registers));
      cost += real(turns * step.iterations()) *
              (w.arithmetic * arithmetic_of(step) +
               real(elements(step)) * (in + out + (step.permutes() ? w.permuted : 0)) + w.spilled * spills);
    }
    return cost;
  }
};

}  // namespace

CpuWeights cpu_weights_of(const runtime::DeviceInfo& device) {
  return device.is_amd_cpu ? amd_cpu_weights : CpuWeights{};
}

double cpu_cost(const Pass& pass, const Sweep& sweep, const Mapping& mapping, Workload workload,
                const CpuWeights& weights) {
  const double miss = 1 / (1 + std::pow(weights.kept * real(mapping.device.cache_bytes) / workload.bytes, 2));
  const double sweeps = real(std::ssize(pass.sweeps));
  const double group =
      real(pass.turns * pass.tiles_in_group(sweep)) * TileCost{pass, sweep, mapping, weights, miss}.total();
  const Count busiest_core = ceil_div(pass.tiles(sweep, true, workload.items), mapping.device.compute_units);
  return real(busiest_core) * (group + weights.group / sweeps) + weights.launch / sweeps;
}

}  // namespace clfft::fft
