// A core's time is the sum of its arithmetic, its shuffles and its waits for each level of memory. The weights are a
// least-squares fit to timings of some thousands of kernels, as docs/design.md describes. Every weight is in
// clocks, and the thresholds in bytes stand for the sizes of the first two levels of cache.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

constexpr Count page = 4096, cache_way = 16 * page;

// Clocks that reading or writing takes, for each of these.
struct Prices {
  double transposed, gathered, aliased;  // lane: moved with its neighbours or alone, and pages apart from the next
  double run, distant_run;               // of a strided tile, the latter beyond the pages whose addresses are cached
  double crowding;                       // byte, and doubling of the runs past what the cache keeps for the next tile
};
constexpr Prices reading{0.4, 0.73, 0.8, 4.8, 12, 1}, writing{1.35, 1.8, 0.6, 9, 0, 0};

// How often `free` must be doubled to reach `amount`, up to four times.
double doublings(double amount, double free) { return std::clamp(std::log2(amount / free), 0.0, 4.0); }

// Of moving one vector of complex numbers between a view and registers, beyond a plain load or store.
double access_cost(const Sweep& sweep, const Step& step, const View& view, const Prices& prices,
                   const Mapping& mapping) {
  if (!sweep.tiling.lane_dim) return 0;
  const Strides strides = view.strides();
  const Count lane_stride = strides[*sweep.tiling.lane_dim];
  const bool along_rows = step.kind == Step::Kind::digit ? step.done * step.rest == 1 && strides[step.dim] == 1
                                                         : !step.loops.empty() && strides[step.loops.front().dim] == 1;
  double each = 0;
  if (lane_stride != 1) each += along_rows ? prices.transposed : prices.gathered;
  if (lane_stride * element_bytes(view, mapping) % page == 0) each += prices.aliased;
  const Dim& dim = sweep.dims[*sweep.tiling.lane_dim];
  // The last vector along the dimension is partial, and goes lane by lane.
  if (!dim.per_item && dim.extent % mapping.lanes != 0 && (!sweep.repeatable || dim.extent < mapping.lanes))
    each += 2 / real(ceil_div(dim.extent, mapping.lanes));
  return each * mapping.lanes + (view.stages.empty() ? 0 : 5.8);
}

// Where a fused pass streams its whole block, the shape of its tiles costs nothing in memory.
double memory_cost(const Pass& pass, const Sweep& sweep, const View& view, const Prices& prices,
                   const Mapping& mapping) {
  const auto [bytes, run, pitch] = footprint(sweep, view, mapping);
  if (view.array.buffer == Buffer::local) return pass.block_size * 2 * mapping.scalar_bytes > 24000 ? 0.042 * bytes : 0;
  const double stream = 0.07 * bytes;
  if (pass.sweeps.size() > 1)
    return stream + (pitch != 0 && pass.block_size * 2 * mapping.scalar_bytes > streamed_block_bytes
                         ? 10 * bytes / real(run)
                         : 0);
  if (pitch == 0) return stream + 0.014 * bytes * doublings(bytes, 32768);
  // Runs whose pitch has a large power of two in it compete for a few sets of the cache.
  const double runs = bytes / real(run), sharing_a_set = runs * real(std::gcd(cache_way, pitch)) / cache_way;
  return stream + runs * (prices.run + (pitch >= page && runs > 64 ? prices.distant_run : 0)) +
         prices.crowding * bytes * (0.041 * doublings(bytes, 16384) + 0.048 * doublings(sharing_a_set, 4));
}

}  // namespace

double cpu_tile_cost(const Pass& pass, const Sweep& sweep, const Mapping& mapping) {
  // Reading or writing one vector of the tile costs more as the tile outgrows each cache.
  const Count size = sweep.tile.size * mapping.element_bytes;
  const double tile_access = 0.63 + (size > 24000 ? 0.14 : 0) + (size > 100000 ? 0.25 : 0) + (size > 250000 ? 0.5 : 0);
  const Count registers = mapping.device.vector_bytes >= 64 ? 32 : 16;
  const Count turns = mapping.device.splits_wide_vectors && mapping.lanes * mapping.scalar_bytes > 32 ? 2 : 1;
  double cost = 10 + memory_cost(pass, sweep, sweep.reader, reading, mapping) +
                memory_cost(pass, sweep, sweep.writer, writing, mapping);
  for (const Step& step : sweep.steps) {
    const bool first = &step == &sweep.steps.front(), last = &step == &sweep.steps.back();
    const double in = first ? access_cost(sweep, step, sweep.reader, reading, mapping) : tile_access;
    const double out = last ? access_cost(sweep, step, sweep.writer, writing, mapping) : tile_access;
    // Each element takes two registers, and a twiddle two more.
    const double spills = real(std::max<Count>(0, 2 * elements(step) + 2 - registers));
    cost += real(turns * step.iterations()) *
            (0.3 * arithmetic_of(step) + real(elements(step)) * (in + out + (step.permutes() ? 3 : 0)) + 2.6 * spills);
  }
  return cost;
}

}  // namespace clfft::fft
