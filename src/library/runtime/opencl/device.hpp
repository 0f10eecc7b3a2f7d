#pragma once

#include <string_view>

#include "runtime/device_info.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::runtime {

// A device as one context sees it.
struct Device {
  cl::Context context;
  cl::Device handle;
  DeviceInfo info;
};

// The queue's device. Its facts are gathered, and its probes run, once in a process.
[[nodiscard]] Device device_of(const cl::CommandQueue& queue);

// Likewise, with a null context, for a caller who has none. See own_context.hpp.
[[nodiscard]] Device device_without_context(const cl::Device& device);

// Of all platforms.
[[nodiscard]] std::vector<cl::Device> all_devices();

[[nodiscard]] bool has_extension(const cl::Device& device, std::string_view name);

}  // namespace clfft::runtime
