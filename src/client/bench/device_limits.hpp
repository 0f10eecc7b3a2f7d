#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>

#include "opencl/device.hpp"

namespace clfft::client::bench {

// Measures and prints what the device itself can do, on buffers of `bytes`. Throws if any result is wrong.
[[nodiscard]] nlohmann::json measure_device_limits(const Device& device, std::size_t bytes, std::size_t rounds);

}  // namespace clfft::client::bench
