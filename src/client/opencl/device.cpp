#include "opencl/device.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <sstream>
#include <tuple>

#include "system/error.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

constexpr const char* driver_advice =
    "Install the OpenCL driver of your GPU, or PoCL for the CPU (on Debian and Ubuntu, pocl-opencl-icd).";

std::vector<cl::Platform> platforms() {
  std::vector<cl::Platform> found;
  try {
    cl::Platform::get(&found);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  return found;
}

std::vector<Device> devices_of(const cl::Platform& platform, std::size_t number) {
  std::vector<cl::Device> handles;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
  std::vector<Device> devices;
  devices.reserve(handles.size());
  for (const cl::Device& handle : handles) devices.push_back({handle, number, devices.size()});
  return devices;
}

const char* type_name(cl_device_type type) {
  if (type == CL_DEVICE_TYPE_ALL) return "OpenCL";
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "GPU";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "CPU" : "accelerator";
}

auto merit(const Device& device) {
  return std::tuple(device.is(CL_DEVICE_TYPE_GPU), !device.is(CL_DEVICE_TYPE_CPU),
                    std::size_t{device.handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()} *
                        device.handle.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>());
}

}  // namespace

void Device::require_double() const {
  if (!has_double()) throw NoDouble("CLFFT_DEVICE_NO_DOUBLE: {} has no double precision", name());
}

std::string Device::summary() const {
  if (open_cuda != nullptr) return fmt::format("{} (GPU, --cuda --device {})", name(), index);
  return fmt::format("{} ({}, --platform {} --device {})", name(), type_name(handle.getInfo<CL_DEVICE_TYPE>()),
                     platform, index);
}

std::string Device::details() const {
  return fmt::format(
      "    Vendor:            {}\n"
      "    Version:           {}\n"
      "    Driver:            {}\n"
      "    Compute units:     {} at {} MHz\n"
      "    Global memory:     {} MiB, at most {} MiB in one buffer\n"
      "    Local memory:      {} KiB\n"
      "    Work-group size:   at most {}\n"
      "    Double precision:  {}\n",
      handle.getInfo<CL_DEVICE_VENDOR>(), handle.getInfo<CL_DEVICE_VERSION>(), handle.getInfo<CL_DRIVER_VERSION>(),
      handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), handle.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
      handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / mebibyte, handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / mebibyte,
      handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() / 1024, handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
      has_double() ? "yes" : "no");
}

Device choose_device(const DeviceRequest& request) {
  const std::vector<cl::Platform> all = platforms();
  if (all.empty()) throw Error("no OpenCL platform was found. {}", driver_advice);
  if (request.platform && *request.platform >= all.size()) {
    throw Error("there is no platform {}; --clinfo lists the {} found", *request.platform, all.size());
  }
  std::vector<Device> candidates;
  for (std::size_t number = 0; number < all.size(); ++number) {
    if (request.platform.value_or(number) != number) continue;
    for (const Device& device : devices_of(all[number], number)) {
      if (device.is(request.type)) candidates.push_back(device);
    }
    if (request.device && !candidates.empty()) break;
  }
  if (candidates.empty() && request.type == CL_DEVICE_TYPE_ALL && !request.platform) {
    throw Error("no OpenCL platform has a device. {}", driver_advice);
  }
  if (request.device.value_or(0) >= candidates.size()) {
    throw Error("there is no {} device{}{}; --clinfo lists the devices", type_name(request.type),
                request.device ? fmt::format(" {}", *request.device) : "",
                request.platform ? fmt::format(" on platform {}", *request.platform) : "");
  }
  return request.device ? candidates[*request.device] : *std::ranges::max_element(candidates, {}, merit);
}

std::vector<Device> choose_devices(const std::string& list) {
  std::vector<Device> devices;
  if (list == "all") {
    const std::vector<cl::Platform> all = platforms();
    for (std::size_t number = 0; number < all.size(); ++number)
      std::ranges::copy(devices_of(all[number], number), std::back_inserter(devices));
    std::ranges::sort(devices, std::greater(), [](const Device& device) {
      return std::pair(merit(device), ~device.index);  // among equals, the first
    });
    return devices;
  }
  std::istringstream text(list + ',');
  do {
    std::size_t platform = 0, index = 0;
    char colon = 0, comma = 0;
    if (!(text >> platform >> colon >> index >> comma) || colon != ':' || comma != ',' || list.find('-') < list.size())
      throw Error("--devices takes all, or pairs PLATFORM:DEVICE such as 1:0,0:0, and not {:?}", list);
    const Device device = choose_device({.platform = platform, .device = index});
    if (std::ranges::any_of(devices, [&](const Device& earlier) { return earlier.handle() == device.handle(); }))
      throw Error("--devices names {}:{} twice", platform, index);
    devices.push_back(device);
  } while (!(text >> std::ws).eof());
  return devices;
}

std::string describe_platforms() {
  const std::vector<cl::Platform> all = platforms();
  std::string text = all.empty() ? fmt::format("No OpenCL platform was found. {}\n", driver_advice) : "";
  for (std::size_t number = 0; number < all.size(); ++number) {
    text += fmt::format("Platform {}: {} ({})\n", number, all[number].getInfo<CL_PLATFORM_NAME>(),
                        all[number].getInfo<CL_PLATFORM_VERSION>());
    for (const Device& device : devices_of(all[number], number)) {
      text += fmt::format("  Device {}: {}\n{}", device.index, device.summary(), device.details());
    }
  }
  return text;
}

}  // namespace clfft::client
