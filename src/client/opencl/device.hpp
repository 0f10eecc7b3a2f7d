#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "opencl/opencl.hpp"

namespace clfft::client {

class Driver;

struct Device {
  cl::Device handle;
  std::size_t platform = 0;
  std::size_t index = 0;                                                // Among all the devices of its platform.
  std::shared_ptr<const Driver> (*open_cuda)(const Device&) = nullptr;  // Null to work through OpenCL.

  [[nodiscard]] bool is(cl_device_type type) const { return (handle.getInfo<CL_DEVICE_TYPE>() & type) != 0; }
  [[nodiscard]] std::string name() const { return handle.getInfo<CL_DEVICE_NAME>(); }
  [[nodiscard]] bool has_double() const { return handle.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0; }
  // For work that would meet the lack before the library does.
  void require_double() const;
  // Of an array that may fit one buffer, once it is narrowed to single precision.
  [[nodiscard]] std::size_t most_input_bytes() const { return 2 * handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); }
  // One line: the name, the type and the flags that choose it.
  [[nodiscard]] std::string summary() const;
  // Several indented lines of limits and versions.
  [[nodiscard]] std::string details() const;
};

struct DeviceRequest {
  cl_device_type type = CL_DEVICE_TYPE_ALL;
  std::optional<std::size_t> platform;
  std::optional<std::size_t> device;  // Among the platform's devices of that type.
};

// The best device that meets the request: a GPU before an accelerator before a CPU, then the most compute units times
// clock rate. An index without a platform counts within the first platform that has a device of the type.
[[nodiscard]] Device choose_device(const DeviceRequest& request);

// "all", with the best first, or a list such as "1:0,0:0" of platforms and their devices.
[[nodiscard]] std::vector<Device> choose_devices(const std::string& list);

// Every platform with its devices, for people.
[[nodiscard]] std::string describe_platforms();

}  // namespace clfft::client
