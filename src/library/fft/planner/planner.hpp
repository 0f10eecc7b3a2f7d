#pragma once

#include <vector>

#include "fft/planner/tilings.hpp"
#include "fft/schedule.hpp"
#include "runtime/device_info.hpp"

// Pure functions of a normalised problem and a description of the device.
namespace clfft::fft {

// A decomposition with the tilings of each of its sweeps, cheapest first.
struct Option {
  int lanes;
  Decomposition decomposition;
  std::vector<std::vector<RatedTiling>> tilings;
  double cost = 0;

  // Gives each sweep its tiling of that rank, or else its last.
  [[nodiscard]] Recipe recipe(std::size_t rank) const;
};

// All that fit the device, cheapest first.
[[nodiscard]] std::vector<Option> options(const Problem& problem, const runtime::DeviceInfo& device);

// The schedule with the least estimated cost.
[[nodiscard]] Schedule plan(const Problem& problem, const runtime::DeviceInfo& device);

// Up to `count` recipes that are worth timing, the estimate's favourite first.
[[nodiscard]] std::vector<Recipe> candidates(const Problem& problem, const runtime::DeviceInfo& device,
                                             std::size_t count);

// The schedule for one of those.
[[nodiscard]] Schedule follow(const Recipe& recipe, const Problem& problem, const runtime::DeviceInfo& device);

}  // namespace clfft::fft
