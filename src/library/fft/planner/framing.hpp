#pragma once

#include <functional>

#include "fft/planner/endpoint.hpp"
#include "runtime/device_info.hpp"

namespace clfft::fft {

using TransformPasses = std::function<std::vector<Pass>(const Endpoint& from, const Endpoint& to)>;

// The passes between two sides as they are stored: those of `transform`, and what frames and powers add to them.
[[nodiscard]] std::vector<Pass> around_frames(const Problem& problem, OwnArrays& own, Endpoint from, Endpoint to,
                                              bool one_pass, const TransformPasses& transform);

[[nodiscard]] Finish finish_of(const Problem& problem, const Power& power);

// For Problem::run_length.
[[nodiscard]] Count run_length_on(const runtime::DeviceInfo& device, const Problem& problem);

}  // namespace clfft::fft
