#include "fft/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/immortal.hpp"
#include "fft/baked_transform.hpp"
#include "fft/planner/planner.hpp"
#include "runtime/store.hpp"

namespace clfft::fft {
namespace {

constexpr std::string_view shelf = "tuning";
constexpr std::size_t candidate_count = 10;

struct Winners {
  std::mutex mutex;
  std::map<std::string, Recipe> by_key;
};

// Empty for the problems of releases that had none of these.
std::string key_of_stages(const Problem& problem) {
  std::string key;
  for (const Axis& axis : problem.axes)
    if (axis.in.window.rotation != 0 || axis.out.window.rotation != 0)
      key += fmt::format("\nrotations {} {} {}", &axis - problem.axes.data(), axis.in.window.rotation,
                         axis.out.window.rotation);
  for (const Side* side : {&problem.in, &problem.out})
    if (const std::optional<Frames>& frames = side->frames)
      key += fmt::format("\nframes {:d} {} {} {:d} {:d} {} {:d}", side == &problem.out, frames->length, frames->hop,
                         frames->window != nullptr, frames->removes_mean, problem.run_length, problem.sides_coincide);
  if (problem.out.frames) key += fmt::format(" {}", problem.out.frames->start);
  if (const std::optional<Power>& power = problem.out.power)
    key += fmt::format("\npower {:d} {:d} {:d} {:d}", power->magnitude, power->one_sided, power->sums, power->decibels);
  if (problem.paired_frames > 0) key += fmt::format("\npairs {}", problem.paired_frames);
  if (problem.filter_per_item) key += "\nfilter per item";
  return key;
}

// All that a recipe's meaning and merit depend on. It is part of the stored format.
std::string key_of(const Problem& problem, const runtime::DeviceInfo& info) {
  std::string key =
      fmt::format("{}\ndevice {:d} {} {} {}\nproblem {} {} {:d} {:d}", info.identity, info.is_cpu, info.max_group_size,
                  info.local_bytes + info.local_reserve, info.vector_bytes, fmt::underlying(problem.kind),
                  fmt::underlying(problem.precision), problem.in_place, problem.avoid_scratch);
  for (const Side* side : {&problem.in, &problem.out})
    key += fmt::format("\nside {} {} {}", fmt::underlying(side->layout), fmt::underlying(side->storage),
                       side->callback ? side->callback->local_bytes : -1);
  std::vector<Axis> axes = all_axes(problem);
  const Axis batch = axes.back();
  axes.pop_back();
  for (const Axis& axis : axes) {
    key += fmt::format("\naxis {} {} {}", axis.length, fmt::underlying(axis.trig), axis.filter_length);
    for (const Placement& side : {axis.in, axis.out})
      key += fmt::format(" {} {} {}", side.stride, side.window.first, side.window.count);
  }
  return key + fmt::format("\nrank {} distances {} {}", problem.axes.size(), batch.in.stride, batch.out.stride) +
         key_of_stages(problem);
}

std::string key_with_class(const Problem& problem, const runtime::DeviceInfo& device) {
  return fmt::format("{}\nclass {}", key_of(problem, device), size_class(problem, device));
}

std::optional<Recipe> stored_recipe(const std::string& key) {
  const std::optional<std::string> text = runtime::store::find(shelf, key);
  return text ? recipe_from_text(*text) : std::nullopt;
}

}  // namespace

std::optional<Recipe> remembered_recipe(const Problem& problem, const runtime::DeviceInfo& device) {
  const std::string key = key_with_class(problem, device);
  auto& [mutex, by_key] = base::immortal<Winners>();
  if (const std::scoped_lock lock(mutex); by_key.contains(key)) return by_key.at(key);
  return stored_recipe(key);
}

std::optional<Recipe> classless_recipe(const Problem& problem, const runtime::DeviceInfo& device) {
  return stored_recipe(key_of(problem, device));
}

void remember(const Recipe& recipe, const Problem& problem, const runtime::DeviceInfo& device) {
  const std::string key = key_with_class(problem, device);
  runtime::store::keep(shelf, key, to_text(recipe));
  auto& [mutex, by_key] = base::immortal<Winners>();
  const std::scoped_lock lock(mutex);
  by_key[key] = recipe;
}

Recipe measured_recipe(const Problem& problem, const runtime::Target& target) {
  const runtime::DeviceInfo& device = target.device;
  std::vector<Recipe> recipes = candidates(problem, device, candidate_count);
  if (std::optional<Recipe> earlier = classless_recipe(problem, device))
    recipes.insert(recipes.begin(), *std::move(earlier));
  // The schedules make room for the callbacks, and the kernels leave them out.
  std::vector<double> seconds(recipes.size());
  std::ranges::transform(recipes, seconds.begin(), [&](const Recipe& recipe) {
    return target.seconds_of(baked_transform(without_callbacks(problem), follow(recipe, problem, device), device));
  });
  const Recipe& winner = recipes[std::ranges::min_element(seconds) - seconds.begin()];
  remember(winner, problem, device);
  return winner;
}

}  // namespace clfft::fft
