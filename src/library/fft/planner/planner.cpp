// Reduces a problem to a schedule, by a search in two levels:
//
//   decompositions()  proposes ways to share the axes' factors among sweeps. For each of those,
//   assign_buffers()  makes the passes, with the arrays that they read and write,
//   merge_dims()      joins the dimensions that can be walked as one, and
//   rated_tilings()   lists and prices the ways to compute each sweep.
//
// Sweeps are priced independently, so a decomposition costs the sum of its sweeps' cheapest tilings. The choices are
// kept as a recipe, and follow() builds the schedule from any recipe, whether estimated, measured or stored.
#include "fft/planner/planner.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "fft/planner/buffer_assignment.hpp"
#include "fft/planner/decompose.hpp"
#include "fft/planner/merge.hpp"
#include "fft/planner/tilings.hpp"
#include "fft/planner/trigonometric.hpp"

namespace clfft::fft {
namespace {

using runtime::DeviceInfo;

template <class Visit>
void for_each_sweep(Schedule& schedule, const Visit& visit) {
  for (std::vector<Pass>* passes : {&schedule.passes, &schedule.filter_passes})
    for (Pass& pass : *passes)
      for (Sweep& sweep : pass.sweeps) visit(pass, sweep);
}

// The passes and their sweeps, without tilings or steps.
Schedule untiled(const Problem& problem, const Decomposition& decomposition) {
  Schedule schedule = assign_buffers(problem, decomposition);
  for_each_sweep(schedule, [&](const Pass& pass, Sweep& sweep) {
    merge_dims(pass, sweep);
    const Array &from = sweep.reader.array, &to = sweep.writer.array;
    const bool may_coincide = from.buffer == to.buffer || (is_side(from.buffer) && is_side(to.buffer));
    const bool calls_back = (from.boundary && problem.in.callback) || (to.boundary && problem.out.callback);
    // A column cannot be computed twice if the first time overwrites its input, or if a callback would notice.
    sweep.repeatable = !may_coincide && !calls_back;
  });
  return schedule;
}

// Scratch is promised to stay within one complex array of the transform's size, wherever some plan allows that.
// More than a buffer holds is the very last choice, since baking refuses it. The result multiplies the cost.
double scratch_penalty(const Problem& problem, const Schedule& schedule, const Mapping& mapping) {
  Count array_bytes = 2 * mapping.scalar_bytes;
  bool direct = true;
  for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
    array_bytes *= fourier_length(problem, axis);
    direct = direct && mapping.is_direct(fourier_length(problem, axis));
  }
  for (std::size_t axis = 0; axis + 1 < problem.batch_axes.size(); ++axis)
    array_bytes *= problem.batch_axes[axis].length;
  const Count bytes = schedule.scratch_bytes(1);
  if (bytes > mapping.device.max_buffer_bytes) return 1e4;
  if (direct && bytes > array_bytes) return 100;
  return problem.avoid_scratch && bytes > 0 ? 3 : 1;
}

// Nothing where the decomposition takes too many passes, or some sweep does not fit the device.
std::optional<Option> rated(const Problem& problem, const Decomposition& decomposition, const Mapping& mapping,
                            std::size_t pass_limit) {
  Schedule schedule = untiled(problem, decomposition);
  Option option{mapping.lanes, decomposition, {}, 0};
  bool fits = schedule.passes.size() <= pass_limit;
  for_each_sweep(schedule, [&](const Pass& pass, const Sweep& sweep) {
    fits = fits && !option.tilings.emplace_back(rated_tilings(pass, sweep, mapping)).empty();
    if (fits) option.cost += option.tilings.back().front().cost;
  });
  if (!fits) return std::nullopt;
  option.cost *= scratch_penalty(problem, schedule, mapping);
  return option;
}

// Callbacks are promised to add no pass, so the plan without them sets the limit.
std::size_t most_passes(const Problem& problem, const DeviceInfo& device) {
  if (!problem.in.callback && !problem.out.callback) return std::numeric_limits<std::size_t>::max();
  // That includes the copies made for callbacks that take local memory, which every decomposition has.
  return untiled(problem, options(without_callbacks(problem), device).front().decomposition).passes.size();
}

// Chunks keep a kernel's indices within 32 bits, scratch within one allocation and, on a CPU, intermediate results in
// the cache. Kernels depend on the chunk's size and not on the batch's.
Count chunk_items(const Problem& problem, const Schedule& schedule, const DeviceInfo& device) {
  const Axis& batch = problem.batch_axes.back();
  std::vector<bool> item(problem.axes.size() + problem.batch_axes.size(), true);
  item.back() = false;
  if (problem.in_place && !blocks_overlay(problem, item)) return batch.length;  // items write over later ones

  Count points = 1;
  for (const Axis& axis : all_axes(problem)) points *= axis.length;
  points /= batch.length;
  const Count scratch = schedule.scratch_bytes(1), scalar = scalar_bytes(problem.precision);
  // 2^28 complex elements leave room within 31 bits for counting in reals, and for padding.
  Count items = (Count{1} << 28) / std::max({points, batch.in.stride, batch.out.stride, scratch / scalar / 2});
  if (scratch > 0) items = std::min(items, device.max_buffer_bytes / 2 / scratch);
  if (device.is_cpu && schedule.passes.size() > 1) {
    // A chunk takes an eighth of the last cache. Where items are interleaved, tiles run across them and must be full.
    constexpr Count whole_tiles = 128;  // of interleaved items
    const Count cached = device.cache_bytes / 8 / std::max(scratch, 2 * scalar * points);
    items = std::min(items, batch.in.stride == 1 || batch.out.stride == 1 ? round_up(cached + 1, whole_tiles) : cached);
  }
  return std::max<Count>(items, 1);
}

}  // namespace

Recipe Option::recipe(std::size_t rank) const {
  Recipe result{lanes, decomposition, {}};
  for (const auto& rivals : tilings) result.tilings.push_back(rivals[std::min(rank, rivals.size() - 1)].tiling);
  return result;
}

std::vector<Option> options(const Problem& problem, const DeviceInfo& device) {
  const std::size_t pass_limit = most_passes(problem, device);
  std::vector<Option> found;
  for (const int lanes : lane_counts(device, problem.precision)) {
    const Mapping mapping{device, problem.precision, lanes};
    for (const Decomposition& decomposition : decompositions(problem, mapping))
      if (std::optional<Option> option = rated(problem, decomposition, mapping, pass_limit))
        found.push_back(*std::move(option));
  }
  if (found.empty())
    throw base::Error(CLFFT_OUT_OF_RESOURCES, "no plan fits in {} bytes of local memory", device.local_bytes);
  std::ranges::stable_sort(found, {}, &Option::cost);
  return found;
}

Schedule follow(const Recipe& recipe, const Problem& problem, const DeviceInfo& device) {
  const Mapping mapping{device, problem.precision, recipe.lanes};
  Schedule schedule = untiled(problem, recipe.decomposition);
  std::size_t next = 0;
  for_each_sweep(
      schedule, [&](const Pass& pass, Sweep& sweep) { apply_tiling(pass, sweep, recipe.tilings.at(next++), mapping); });
  schedule.chunk_items = chunk_items(problem, schedule, device);
  schedule.recipe = recipe;
  return schedule;
}

Schedule plan(const Problem& problem, const DeviceInfo& device) {
  return follow(options(problem, device).front().recipe(0), problem, device);
}

std::vector<Recipe> candidates(const Problem& problem, const DeviceInfo& device, std::size_t count) {
  constexpr double hopeless = 1.6;  // times the least estimate
  const std::vector<Option> ranked = options(problem, device);
  std::vector<Recipe> recipes;
  // Candidates are taken by their distance from the favourite: one step is the next decomposition, or the third next
  // tiling, since neighbouring tilings are much alike.
  for (std::size_t distance = 0; distance < 4 * count; ++distance)
    for (std::size_t i = 0; i <= distance && i < ranked.size() && recipes.size() < count; ++i) {
      Recipe recipe = ranked[i].recipe(3 * (distance - i));
      if (ranked[i].cost <= hopeless * ranked.front().cost && std::ranges::find(recipes, recipe) == recipes.end())
        recipes.push_back(std::move(recipe));
    }
  return recipes;
}

}  // namespace clfft::fft
