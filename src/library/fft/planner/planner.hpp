#pragma once

#include <vector>

#include "fft/schedule.hpp"
#include "runtime/device_info.hpp"

// Pure functions of a normalised problem and a description of the device.
namespace clfft::fft {

// The schedule with the least estimated cost.
[[nodiscard]] Schedule plan(const Problem& problem, const runtime::DeviceInfo& device);

// Up to `count` recipes that are worth timing, the estimate's favourite first.
[[nodiscard]] std::vector<Recipe> candidates(const Problem& problem, const runtime::DeviceInfo& device,
                                             std::size_t count);

// The schedule for one of those.
[[nodiscard]] Schedule follow(const Recipe& recipe, const Problem& problem, const runtime::DeviceInfo& device);

}  // namespace clfft::fft
