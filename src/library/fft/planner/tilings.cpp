// Lists the ways to compute one sweep, and prices each. They are the combinations of a shape (how many columns a tile
// takes along each dimension), radices, copy steps at either end, and a number of work-items.
#include "fft/planner/tilings.hpp"

#include <algorithm>
#include <bit>

#include "fft/planner/cost.hpp"
#include "fft/planner/cpu_cost.hpp"
#include "fft/planner/frame_cost.hpp"
#include "fft/planner/padding.hpp"
#include "fft/planner/steps.hpp"
#include "fft/planner/twiddles.hpp"

namespace clfft::fft {
namespace {

using Radices = std::vector<std::vector<Count>>;

constexpr Count lockstep_group = 64;  // what callbacks written for clFFT 2.12.2 expect

template <class T>
void add_new(std::vector<T>& list, T item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(std::move(item));
}

// The places that a sweep's tile may have, beside the pass's block and carry.
Count capacity(const Pass& pass, const Sweep& sweep, const Mapping& mapping) {
  const Count beside = (pass.block_size * 2 + pass.carry_reals(sweep)) * mapping.scalar_bytes;
  return beside > mapping.device.local_bytes ? -1 : (mapping.device.local_bytes - beside) / mapping.element_bytes;
}

// Each cap gives one set of radices for every factor, tried in falling and in rising order.
std::vector<Radices> radix_choices(const Sweep& sweep, const Mapping& mapping, Count capacity) {
  std::vector<Radices> choices;
  for (const Count cap : mapping.radix_caps()) {
    std::vector<Radices> partial{{}};
    for (std::size_t i = 0; i < sweep.factors.size(); ++i) {
      const Count points = complex_points(sweep.dims[sweep.factors[i]].extent, sweep.real && i == 0);
      std::vector<Radices> longer;
      for (const std::vector<Count>& method : methods(mapping, points, cap, capacity))
        for (const Radices& radices : partial) longer.emplace_back(radices).push_back(method);
      partial = std::move(longer);
    }
    for (Radices& radices : partial) {
      add_new(choices, radices);
      for (std::vector<Count>& factor : radices) std::ranges::reverse(factor);
      add_new(choices, radices);
    }
  }
  return choices;
}

// Takes more columns, in a view's memory order, until the tile spans `wanted` of its elements. Counts are powers of
// two, unless the whole dimension is at most half as much again.
void widen(std::vector<Count>& columns, const Pass& pass, const Sweep& sweep, const View& view, Count wanted,
           Count spanned = 1, bool factors_counted = false) {
  for (const std::size_t dim : memory_order(view)) {
    if (spanned >= wanted) return;
    const Dim& d = sweep.dims[dim];
    if (sweep.transforms(dim)) {
      if (!factors_counted) spanned *= d.extent;
      continue;
    }
    if (!pass.may_take_columns(d)) continue;
    auto count = static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(ceil_div(wanted, spanned))));
    if (!d.per_item && 2 * d.extent <= 3 * count) count = d.extent;
    columns[dim] = std::max(columns[dim], count);
    spanned *= columns[dim];
  }
}

// For scalar code: enough columns to use whole lines of memory on both sides, and then enough to keep a group busy.
std::vector<Tiling> scalar_shapes(const Pass& pass, const Sweep& sweep, const Mapping& mapping) {
  Count points = 1;
  for (const std::size_t dim : sweep.factors) points *= sweep.dims[dim].extent;
  std::vector<Tiling> shapes;
  for (const Count run_bytes : {256, 128, 64, 32, 16, 1})
    for (const Count fill : {4096, 2048, 1024, 1}) {
      Tiling shape{{}, std::vector<Count>(sweep.dims.size(), 1), {}};
      for (const View* view : {&sweep.reader, &sweep.writer})
        widen(shape.columns, pass, sweep, *view, run_bytes / element_bytes(*view, mapping));
      if (points * product(shape.columns) < fill) widen(shape.columns, pass, sweep, sweep.reader, fill, points, true);
      add_new(shapes, shape);
    }
  return shapes;
}

// For vector code: the lanes run along the first untransformed dimension in the reader's order or in the writer's.
std::vector<Tiling> vector_shapes(const Pass& pass, const Sweep& sweep, const Mapping& mapping) {
  std::vector<Tiling> shapes;
  for (const View* view : {&sweep.reader, &sweep.writer})
    for (const Count least_extent : {Count{mapping.lanes}, Count{2}, Count{1}}) {
      const std::vector<std::size_t> dims = memory_order(*view);
      const auto dim = std::ranges::find_if(dims, [&](std::size_t d) {
        const Dim& candidate = sweep.dims[d];
        return !sweep.transforms(d) && pass.may_take_columns(candidate) &&
               (candidate.per_item || candidate.extent >= least_extent);
      });
      if (dim == dims.end() || (least_extent == 1 && !shapes.empty())) continue;
      for (const Count vectors : {1, 2, 4, 8}) {
        if (vectors > 1 && !sweep.dims[*dim].per_item && vectors * mapping.lanes > sweep.dims[*dim].extent) break;
        Tiling shape{{}, std::vector<Count>(sweep.dims.size(), 1), *dim};
        shape.columns[*dim] = vectors * mapping.lanes;
        add_new(shapes, shape);
      }
    }
  return shapes;
}

// Groups that divide the array exactly, so that no work-item is idle at a barrier.
Tiling lockstep_tiling(const Sweep& sweep, Count most_threads) {
  Tiling tiling{{}, std::vector<Count>(sweep.dims.size(), 1), {}};
  for (const std::size_t dim : memory_order(sweep.reader.array.boundary ? sweep.reader : sweep.writer)) {
    Count count = most_threads / tiling.threads;
    while (sweep.dims[dim].extent % count != 0) --count;
    tiling.threads *= tiling.columns[dim] = count;
  }
  return tiling;
}

// Those that keep some butterfly's step busy for a whole number of rounds, and a few rounds at most.
std::vector<Count> thread_counts(const Sweep& sweep, const Mapping& mapping) {
  const bool has_butterflies = std::ranges::count(sweep.steps, Step::Kind::digit, &Step::kind) > 0;
  std::vector<Count> counts;
  for (const Step& step : sweep.steps)
    for (const Count round_count : {1, 2, 3, 4})
      if (step.kind == Step::Kind::digit || !has_butterflies)
        add_new(counts, std::min(mapping.max_threads, round_up(ceil_div(step.iterations(), round_count), warp)));
  // Joined passes need a number that suits them all.
  if (mapping.device.groups_can_wait && !(sweep.reader.array.boundary && sweep.writer.array.boundary)) {
    const auto [least, most] = std::ranges::minmax(counts);
    for (Count threads = 2 * warp; threads < 2 * most && threads <= mapping.max_threads; threads *= 2)
      if (threads >= least) add_new(counts, threads);
  }
  return counts;
}

// A butterfly reaches memory well when its neighbours, in the group or in the vector, are neighbours there too.
bool may_need_copy_step(const Sweep& sweep, const Step& step, const View& view, const Mapping& mapping) {
  if (step.kind != Step::Kind::digit) return false;
  const Strides strides = view.strides();
  if (sweep.tiling.lane_dim) return strides[*sweep.tiling.lane_dim] != 1 && step.done * step.rest > 1;
  if (!mapping.is_cpu && &view == &sweep.reader && taps_are_shared(sweep)) return true;
  return !mapping.is_cpu && strides[step.dim] == 1 && step.done * step.rest * 2 * mapping.scalar_bytes < 128;
}

// How many of a step's iterations are written out together.
Count unrolling(const Sweep& sweep, const Step& step, const Mapping& mapping) {
  const bool first = &step == &sweep.steps.front(), last = &step == &sweep.steps.back();
  if (mapping.is_cpu) {  // neighbours along a row go together, to be transposed in registers
    const bool along_rows = step.kind != Step::Kind::digit && (first || last) && sweep.tiling.lane_dim &&
                            !step.loops.empty() && step.loops.front().dim != sweep.tiling.lane_dim;
    return along_rows ? 8 / elements(step) : 1;
  }
  // Many loads are in flight before the first is used: up to 160 bytes of global memory for a work-item, or 64 of the
  // tile. The rounds are then shared evenly.
  const Count all = std::max<Count>(1, rounds(step, sweep.tiling));
  const Count most = std::max<Count>(1, (first ? 80 : 32) / mapping.scalar_bytes / elements(step));
  return ceil_div(all, ceil_div(all, most));
}

// A CPU core takes the groups in order. A GPU gains from prefetching only where a group computes for long, or has
// its compute unit to itself, and where a request brings no less than half a line of the tile. The distance must reach
// past the groups that have begun meanwhile, but what is prefetched must wait in the cache. So it is a share of that,
// and a smaller one where results crowd the cache: those of the largest tiles, or those much larger than the input.
Hints hints(const Sweep& sweep, const Mapping& mapping) {
  if (mapping.is_cpu) return {1, false};
  const auto [bytes, run, pitch] = footprint(sweep, sweep.reader, mapping);
  const bool leaves_memory_idle = bytes > (64 << 10) || sweep.product || (pitch == 0 && sweep.steps.size() > 2);
  const bool fetches = leaves_memory_idle && run >= 64 && sweep.steps.size() > 1 && sweep.reader.stages.empty();
  const bool is_crowded = bytes > (128 << 10) || footprint(sweep, sweep.writer, mapping).bytes > 1.5 * bytes;
  const double distance = real(mapping.device.cache_bytes) / (is_crowded ? 12 : 7);
  return {fetches ? static_cast<Count>(distance / bytes) : 0, pitch != 0 && (run % 128 != 0 || pitch % 128 != 0)};
}

// Adds the sweep, whose steps are made, with each number of work-items.
void rate(const Pass& pass, Sweep& sweep, const Mapping& mapping, Workload workload, std::vector<RatedTiling>& rated) {
  const GpuCost gpu(mapping.device, workload);
  for (const Count threads : thread_counts(sweep, mapping)) {
    sweep.tiling.threads = threads;
    for (Step& step : sweep.steps) step.unroll = unrolling(sweep, step, mapping);
    const GpuProfile profile =
        mapping.is_cpu ? GpuProfile{} : with_frames(gpu_profile(sweep, mapping, workload.items), pass, sweep, mapping);
    const double cost = mapping.is_cpu ? cpu_cost(pass, sweep, mapping, workload, cpu_weights_of(mapping.device))
                                       : gpu.launch({&profile, 1});
    rated.push_back({sweep.tiling, cost, profile});
  }
}

}  // namespace

std::vector<RatedTiling> rated_tilings(const Pass& pass, Sweep sweep, const Mapping& mapping, Workload workload) {
  if (sweep.lockstep) return {{lockstep_tiling(sweep, std::min(lockstep_group, mapping.device.max_group_size)), 0, {}}};
  const std::vector<Radices> choices = radix_choices(sweep, mapping, capacity(pass, sweep, mapping));
  std::vector<RatedTiling> rated;
  for (const Tiling& shape :
       mapping.lanes > 1 ? vector_shapes(pass, sweep, mapping) : scalar_shapes(pass, sweep, mapping))
    for (const Radices& radices : choices) {
      sweep.tiling = shape;
      sweep.tiling.radices = radices;
      make_steps(sweep, mapping);
      const Count places = capacity(pass, sweep, mapping);
      if (sweep.tile.size > places) continue;
      rate(pass, sweep, mapping, workload, rated);
      const bool in = may_need_copy_step(sweep, sweep.steps.front(), sweep.reader, mapping);
      const bool out = may_need_copy_step(sweep, sweep.steps.back(), sweep.writer, mapping);
      for (const auto& [copy_in, copy_out] : {std::pair{true, false}, {false, true}, {true, true}}) {
        if ((copy_in && !in) || (copy_out && !out)) continue;
        sweep.tiling.copy_in = copy_in;
        sweep.tiling.copy_out = copy_out;
        make_steps(sweep, mapping);
        if (sweep.tile.size <= places) rate(pass, sweep, mapping, workload, rated);
      }
    }
  std::ranges::stable_sort(rated, {}, &RatedTiling::cost);
  return rated;
}

void apply_tiling(Sweep& sweep, const Tiling& tiling, const Mapping& mapping) {
  sweep.tiling = tiling;
  make_steps(sweep, mapping);
  for (Step& step : sweep.steps) step.unroll = unrolling(sweep, step, mapping);
}

void complete(const Pass& pass, Sweep& sweep, const Mapping& mapping) {
  pad_tile(sweep, mapping, capacity(pass, sweep, mapping));
  lay_out_twiddles(sweep, mapping);
  sweep.hints = hints(sweep, mapping);
}

}  // namespace clfft::fft
