// Reduces a problem to a schedule, by a search in two levels:
//
//   decompositions()  proposes ways to share the axes' factors among sweeps. For each of those,
//   assign_buffers()  makes the passes, with the arrays that they read and write,
//   merge_dims()      joins the dimensions that can be walked as one, and
//   rated_tilings()   lists and prices the ways to compute each sweep.
//
// Sweeps are priced independently, so a decomposition costs the sum of its sweeps' cheapest tilings; or else
// joined_tilings() chooses them together, for one launch. The choices are
// kept as a recipe, and follow() builds the schedule from any recipe, whether estimated, measured or stored.
#include "fft/planner/planner.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "fft/planner/buffer_assignment.hpp"
#include "fft/planner/decompose.hpp"
#include "fft/planner/frame_cost.hpp"
#include "fft/planner/joining.hpp"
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
    // Nor if the columns of a tile each have their own carry.
    sweep.repeatable = !may_coincide && !calls_back && (pass.turns == 1 || pass.sweeps.size() > 1);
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
  if (direct && bytes > array_bytes && !has_frames(problem)) return 100;
  return problem.avoid_scratch && bytes > 0 ? 3 : 1;
}

// The options of one decomposition: none where some sweep does not fit the device.
std::vector<Option> rated(const Problem& problem, const Decomposition& decomposition, const Mapping& mapping,
                          Count items, std::size_t depth) {
  Schedule schedule = untiled(problem, decomposition);
  const Workload workload = workload_of(problem, schedule, items);
  std::vector<std::vector<RatedTiling>> rivals;
  for_each_sweep(schedule, [&](const Pass& pass, const Sweep& sweep) {
    if (rivals.empty() || !rivals.back().empty()) rivals.push_back(rated_tilings(pass, sweep, mapping, workload));
  });
  if (rivals.back().empty()) return {};

  std::vector<Option> found{{{}, 0, schedule.passes.size()}};
  for (std::size_t rank = 0; rank < depth; ++rank) {
    Recipe& recipe = found[0].recipes.emplace_back(Recipe{mapping.lanes, decomposition, {}});
    // Neighbouring tilings are much alike.
    for (const auto& list : rivals) recipe.tilings.push_back(list[std::min(3 * rank, list.size() - 1)].tiling);
  }
  // The filter's passes come last. They run once, so cost nothing, and are never joined.
  for (const Pass& pass : schedule.filter_passes) rivals.resize(rivals.size() - pass.sweeps.size());
  for (const auto& list : rivals) found[0].cost += list.front().cost;
  if (!mapping.is_cpu) found[0].cost = GpuCost(mapping.device, workload).run(found[0].cost, schedule.passes.size());

  if (can_join(problem, schedule, mapping.device))
    for (const Joined& joined : joined_tilings(rivals, mapping.device, workload)) {
      if (found.size() == 1) found.push_back({{}, joined.cost, 1});
      if (found[1].recipes.size() == depth) break;
      Recipe& recipe = found[1].recipes.emplace_back(found[0].recipes.front());
      std::ranges::copy(joined.tilings, recipe.tilings.begin());
      recipe.lag = joined.lag;
    }
  for (Option& option : found) option.cost *= scratch_penalty(problem, schedule, mapping);
  return found;
}

// Callbacks are promised to add no pass, so the plan without them sets the limit.
std::size_t most_launches(const Problem& problem, const DeviceInfo& device, Count items) {
  if (!problem.in.callback && !problem.out.callback) return std::numeric_limits<std::size_t>::max();
  const Recipe plain = options(without_callbacks(problem), device, items).front().recipes.front();
  // That includes the copies made for callbacks that take local memory, which every decomposition has.
  const Schedule schedule = untiled(problem, plain.decomposition);
  return plain.lag > 0 && can_join(problem, schedule, device) ? 1 : schedule.passes.size();
}

// The cache is best spent on what lies between two passes. A result that cannot stay there would only crowd that out.
// So would the input of joined passes, if it streams or is prefetched. Small work is in the cache without prefetching.
void keep_cache_for_intermediates(Schedule& schedule, int size) {
  if (schedule.passes.size() > 1) schedule.passes.back().sweeps.back().hints.writes_once = size >= streaming_class - 1;
  if (schedule.is_joined() || size < streaming_class - 1)
    for (Pass& pass : schedule.passes) pass.sweeps.front().hints.groups_ahead = 0;
  schedule.passes.front().sweeps.front().hints.reads_once = schedule.is_joined() && size == streaming_class;
}

// Nothing is known of the registers that a callback needs. In a pass that takes turns, the compiler keeps twiddles and
// weights in registers throughout, and a bound would make it spill them.
void bound_registers(const Problem& problem, Schedule& schedule, const Mapping& mapping) {
  if (problem.in.callback || problem.out.callback) return;
  const GpuCost model(mapping.device, workload_of(problem, schedule, 1));
  for (std::size_t i = 0; i < schedule.launch_count(); ++i) {
    if (schedule.passes[i].turns > 1) continue;
    std::vector<GpuProfile> profiles;
    for (const Pass& pass : schedule.launch(i))
      profiles.push_back(with_frames(gpu_profile(pass.sweeps.front(), mapping, 1), pass, pass.sweeps.front(), mapping));
    schedule.passes[i].sweeps.front().hints.resident_groups = model.resident_groups(profiles);
  }
}

// Chunks keep a kernel's indices within 32 bits, scratch within one allocation and, on a CPU, intermediate results in
// the cache. Kernels depend on the chunk's size and not on the batch's.
Count chunk_items(const Problem& problem, const Schedule& schedule, const DeviceInfo& device) {
  const Axis& batch = problem.batch_axes.back();
  if (!items_are_apart(problem)) return batch.length;
  // Joined passes index one item at a time, and count their tickets in 32 bits.
  if (schedule.is_joined()) return (Count{1} << 30) / groups_of(schedule.passes, 1);

  Count points = 1;
  for (const Axis& axis : all_axes(problem)) points *= axis.length;
  points /= batch.length;
  const Count scalar = scalar_bytes(problem.precision);
  const bool makes_spectra = problem.filter_at_enqueue && problem.filter_per_item;
  const Count scratch = schedule.scratch_bytes(1) + (makes_spectra ? schedule.spectrum_bytes() : 0);
  // 2^28 complex elements leave room within 31 bits for counting in reals, and for padding.
  Count items = (Count{1} << 28) / std::max({points, batch.in.stride, batch.out.stride, scratch / scalar / 2});
  if (scratch > 0) items = std::min(items, device.max_buffer_bytes / 2 / scratch);
  if (device.is_cpu && (schedule.passes.size() > 1 || makes_spectra)) {
    // A chunk takes an eighth of the last cache. Where items are interleaved, tiles run across them and must be full.
    constexpr Count whole_tiles = 128;  // of interleaved items
    const Count cached = device.cache_bytes / 8 / std::max(scratch, 2 * scalar * points);
    items = std::min(items, batch.in.stride == 1 || batch.out.stride == 1 ? round_up(cached + 1, whole_tiles) : cached);
  }
  return std::max<Count>(items, 1);
}

}  // namespace

std::vector<Option> options(const Problem& problem, const DeviceInfo& device, Count items, std::size_t depth) {
  const std::size_t launch_limit = most_launches(problem, device, items);
  std::vector<Option> found;
  for (const int lanes : lane_counts(device, problem.precision)) {
    const Mapping mapping{device, problem.precision, lanes};
    for (const Decomposition& decomposition : decompositions(problem, mapping))
      for (Option& option : rated(problem, decomposition, mapping, items, depth))
        if (option.launches <= launch_limit) found.push_back(std::move(option));
  }
  if (found.empty())
    throw base::Error(CLFFT_OUT_OF_RESOURCES, "no plan fits in {} bytes of local memory", device.local_bytes);
  std::ranges::stable_sort(found, {}, &Option::cost);
  return found;
}

Schedule priced_schedule(const Recipe& recipe, const Problem& problem, const DeviceInfo& device) {
  const Mapping mapping{device, problem.precision, recipe.lanes};
  Schedule schedule = untiled(problem, recipe.decomposition);
  std::size_t next = 0;
  for_each_sweep(schedule, [&](const Pass&, Sweep& sweep) { apply_tiling(sweep, recipe.tilings.at(next++), mapping); });
  schedule.recipe = recipe;
  // A stored recipe may come from a process that had more extras.
  if (!can_join(problem, schedule, device)) schedule.recipe.lag = 0;
  return schedule;
}

Schedule follow(const Recipe& recipe, const Problem& problem, const DeviceInfo& device) {
  const Mapping mapping{device, problem.precision, recipe.lanes};
  Schedule schedule = priced_schedule(recipe, problem, device);
  for_each_sweep(schedule, [&](const Pass& pass, Sweep& sweep) { complete(pass, sweep, mapping); });
  if (!device.is_cpu) {
    keep_cache_for_intermediates(schedule, size_class(problem, device));
    bound_registers(problem, schedule, mapping);
  }
  schedule.chunk_items = chunk_items(problem, schedule, device);
  // A compiler may move the reads of a filter's spectrum, which it takes for constant, ahead of the wait.
  schedule.starts_early = device.launches_overlap && problem.kind != Kind::convolution;
  return schedule;
}

Schedule plan(const Problem& problem, const DeviceInfo& device) {
  return follow(options(problem, device, typical_items(problem, device)).front().recipes.front(), problem, device);
}

std::vector<Recipe> candidates(const Problem& problem, const DeviceInfo& device, std::size_t count) {
  constexpr double hopeless = 1.6;  // times the least estimate
  const std::vector<Option> ranked = options(problem, device, problem.batch_axes.back().length, count);
  std::vector<Recipe> recipes{plan(problem, device).recipe};
  // Candidates are taken by their distance from the favourite: one step is the next option, or its next recipe.
  for (std::size_t distance = 0; distance < 2 * count; ++distance)
    for (std::size_t i = 0; i <= distance && i < ranked.size() && recipes.size() < count; ++i) {
      const Recipe& recipe = ranked[i].recipes[std::min(distance - i, ranked[i].recipes.size() - 1)];
      if (ranked[i].cost <= hopeless * ranked.front().cost && std::ranges::find(recipes, recipe) == recipes.end())
        recipes.push_back(recipe);
    }
  return recipes;
}

}  // namespace clfft::fft
