// Joined passes are one kernel, so they have one number of work-items, and each has the registers and the local memory
// of the greediest. Their tilings cannot be chosen apart.
#include "fft/planner/joining.hpp"

#include <algorithm>
#include <map>

namespace clfft::fft {
namespace {

using Rivals = std::vector<const RatedTiling*>;

// Changes one pass's tiling at a time, for as long as that helps.
Joined cheapest_together(const std::vector<Rivals>& passes, const GpuCost& model) {
  std::vector<const RatedTiling*> chosen(passes.size());
  std::vector<GpuProfile> profiles(passes.size());
  for (std::size_t i = 0; i < passes.size(); ++i) profiles[i] = (chosen[i] = passes[i].front())->profile;
  double least = model.launch(profiles, model.lag(profiles));
  for (bool improved = true; std::exchange(improved, false);)
    for (std::size_t i = 0; i < passes.size(); ++i) {
      for (const RatedTiling* rival : passes[i]) {
        profiles[i] = rival->profile;
        if (const double cost = model.launch(profiles, model.lag(profiles)); cost < least) {
          least = cost;
          chosen[i] = rival;
          improved = true;
        }
      }
      profiles[i] = chosen[i]->profile;
    }
  Joined joined{{}, model.lag(profiles), model.run(least, 1)};
  for (const RatedTiling* rated : chosen) joined.tilings.push_back(rated->tiling);
  return joined;
}

}  // namespace

bool can_join(const Problem& problem, const Schedule& schedule, const runtime::DeviceInfo& device) {
  const auto is_lockstep = [](const Pass& pass) { return pass.sweeps.front().lockstep; };
  // Passes around frames use more scratch than the slots keep track of, and so do the passes of many filters.
  if (has_frames(problem) || problem.filter_per_item) return false;
  return device.groups_can_wait && !device.is_cpu && schedule.passes.size() > 1 &&
         std::ranges::none_of(schedule.passes, is_lockstep) && items_are_apart(problem);
}

std::vector<Joined> joined_tilings(const std::vector<std::vector<RatedTiling>>& rivals,
                                   const runtime::DeviceInfo& device, Workload workload) {
  constexpr std::ptrdiff_t rivals_of_a_size = 3;
  constexpr Count most_groups = 1 << 20;  // in an item; with more, the gaps between launches are nothing
  std::map<Count, std::vector<Rivals>> by_threads;
  for (std::size_t i = 0; i < rivals.size(); ++i)
    for (const RatedTiling& rated : rivals[i]) {
      // A unit must have another group to run while one waits. That also leaves local memory for the ticket.
      if (2 * rated.profile.local_bytes > device.local_bytes || rated.profile.groups_in_item > most_groups) continue;
      Rivals& list = by_threads.try_emplace(rated.tiling.threads, rivals.size()).first->second[i];
      const auto is_alike = [&](const RatedTiling* other) {
        return other->profile.groups_in_item == rated.profile.groups_in_item;
      };
      if (std::ranges::count_if(list, is_alike) < rivals_of_a_size) list.push_back(&rated);
    }
  std::vector<Joined> found;
  const GpuCost model(device, workload);
  for (const auto& [threads, passes] : by_threads)
    if (std::ranges::none_of(passes, &Rivals::empty)) found.push_back(cheapest_together(passes, model));
  std::ranges::stable_sort(found, {}, &Joined::cost);
  return found;
}

}  // namespace clfft::fft
