#pragma once

#include <vector>

#include "fft/planner/tilings.hpp"
#include "fft/schedule.hpp"
#include "runtime/device_info.hpp"

// Pure functions of a normalised problem and a description of the device.
namespace clfft::fft {

// A decomposition whose passes are joined or not, with its best few recipes.
struct Option {
  std::vector<Recipe> recipes;
  double cost = 0;  // of the first
  std::size_t launches = 0;
};

// All that fit the device, cheapest first, each with up to `depth` recipes.
[[nodiscard]] std::vector<Option> options(const Problem& problem, const runtime::DeviceInfo& device, Count items,
                                          std::size_t depth = 1);

// The schedule with the least estimated cost for the problem's class of size.
[[nodiscard]] Schedule plan(const Problem& problem, const runtime::DeviceInfo& device);

// Up to `count` recipes that are worth timing on the problem's own batch, the estimate's favourite first.
[[nodiscard]] std::vector<Recipe> candidates(const Problem& problem, const runtime::DeviceInfo& device,
                                             std::size_t count);

// The schedule for one of those.
[[nodiscard]] Schedule follow(const Recipe& recipe, const Problem& problem, const runtime::DeviceInfo& device);

// As much of it as the cost models see.
[[nodiscard]] Schedule priced_schedule(const Recipe& recipe, const Problem& problem, const runtime::DeviceInfo& device);

}  // namespace clfft::fft
