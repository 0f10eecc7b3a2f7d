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

// All that a recipe's meaning and merit depend on. It is part of the stored format.
std::string key_of(const Problem& problem, const runtime::DeviceInfo& info) {
  std::string key =
      fmt::format("{}\ndevice {:d} {} {} {}\nproblem {} {} {:d} {:d}", info.identity, info.is_cpu, info.max_group_size,
                  info.local_bytes + info.local_reserve, info.vector_bytes, fmt::underlying(problem.kind),
                  fmt::underlying(problem.precision), problem.in_place, problem.avoid_scratch);
  for (const Side* side : {&problem.in, &problem.out})
    key += fmt::format("\nside {} {:d} {}", fmt::underlying(side->layout), side->half,
                       side->callback ? side->callback->local_bytes : -1);
  std::vector<Axis> axes = all_axes(problem);
  const Axis batch = axes.back();
  axes.pop_back();
  for (const Axis& axis : axes) {
    key += fmt::format("\naxis {} {} {}", axis.length, fmt::underlying(axis.trig), axis.filter_length);
    for (const Placement& side : {axis.in, axis.out})
      key += fmt::format(" {} {} {}", side.stride, side.window.first, side.window.count);
  }
  return key + fmt::format("\nrank {} distances {} {}", problem.axes.size(), batch.in.stride, batch.out.stride);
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
