#pragma once

#include <vector>

#include "fft/planner/tilings.hpp"

namespace clfft::fft {

// Whether one launch can run all of a schedule's passes. kernel/tickets.cl says how.
[[nodiscard]] bool can_join(const Problem& problem, const Schedule& schedule, const runtime::DeviceInfo& device);

// Tilings for joined passes.
struct Joined {
  std::vector<Tiling> tilings;
  Count lag;
  double cost;
};

// For each number of work-items that all passes can have, the tilings that are cheapest together. Each list of rivals
// begins with the one that is cheapest alone.
[[nodiscard]] std::vector<Joined> joined_tilings(const std::vector<std::vector<RatedTiling>>& rivals,
                                                 const runtime::DeviceInfo& device, Workload workload);

}  // namespace clfft::fft
