#include "runtime/opencl/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "runtime/opencl/compute_unit.hpp"
#include "runtime/opencl/probe.hpp"
#include "runtime/settings.hpp"

namespace clfft::runtime {
namespace {

template <cl_device_info Name>
std::int64_t figure(const cl::Device& device) {
  return static_cast<std::int64_t>(device.getInfo<Name>());
}

bool is_gpu(const cl::Device& device) { return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0; }

Driver driver_of(const cl::Device& device) {
  const std::string platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
  if (platform == "Portable Computing Language") return Driver::pocl;
  if (platform == "rusticl") return Driver::rusticl;
  return platform.starts_with("Intel") && !is_gpu(device) ? Driver::intel_cpu : Driver::other;
}

// Among AMD's processors. Zen 5 brought both these instructions and arithmetic on 64 bytes at once.
bool host_is_zen5_or_later() {
#if defined(__GNUC__) && defined(__x86_64__)
  return __builtin_cpu_supports("avx512vp2intersect");
#else
  return false;
#endif
}

DeviceInfo reported(const cl::Device& device) {
  const auto first_dimension = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
  // A GPU's compiler puts a few bytes of its own before a kernel's arrays: NVIDIA's adds 16.
  const std::int64_t local_reserve = is_gpu(device) ? 64 : 0;
  const bool is_amd_cpu = device.getInfo<CL_DEVICE_VENDOR>() == "AuthenticAMD";
  const bool khronos_double = has_extension(device, "cl_khr_fp64"), amd_double = has_extension(device, "cl_amd_fp64");
  return {
      .name = device.getInfo<CL_DEVICE_NAME>(),
      .identity = fmt::format("{} | {} | {} | {}", device.getInfo<CL_DEVICE_VENDOR>(), device.getInfo<CL_DEVICE_NAME>(),
                              device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DRIVER_VERSION>()),
      // A simulator may claim to be both.
      .is_cpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0 && !is_gpu(device),
      .driver = driver_of(device),
      .has_double = khronos_double || amd_double,
      .double_is_amds = amd_double && !khronos_double,
      .has_fma = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_FMA) != 0,
      .compute_units = figure<CL_DEVICE_MAX_COMPUTE_UNITS>(device),
      .max_group_size = std::min(figure<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device), first_dimension),
      .local_bytes = figure<CL_DEVICE_LOCAL_MEM_SIZE>(device) - local_reserve,
      .local_reserve = local_reserve,
      .vector_bytes = 4 * std::max<std::int64_t>(figure<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(device), 1),
      .cache_bytes = figure<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(device),
      .max_buffer_bytes = figure<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device),
      .memory_bytes = figure<CL_DEVICE_GLOBAL_MEM_SIZE>(device),
      .is_amd_cpu = is_amd_cpu,
      .splits_wide_vectors = is_amd_cpu && !host_is_zen5_or_later(),
      .allows_extras = !portable_only(),
      .unit = is_gpu(device) ? compute_unit_of(device) : ComputeUnit{},
  };
}

void require_long(const cl::Device& device) {
  if (device.getInfo<CL_DEVICE_PROFILE>() == "EMBEDDED_PROFILE" && !has_extension(device, "cles_khr_int64"))
    throw base::Error(CLFFT_INVALID_DEVICE,
                      "{} has the embedded profile without cles_khr_int64, and the kernels need 64-bit integers",
                      device.getInfo<CL_DEVICE_NAME>());
}

DeviceInfo examined(Device device) {
  require_long(device.handle);
  device.info = reported(device.handle);
  if (const std::int64_t share = device.info.unit.cache_bytes; share > 0)
    device.info.cache_bytes = share * device.info.compute_units;
  if (!device.info.allows_extras || !is_gpu(device.handle) ||
      !has_extension(device.handle, "cl_nv_device_attribute_query"))
    return device.info;
  const auto major = static_cast<int>(device.handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>());
  const auto minor = static_cast<int>(device.handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  DeviceInfo info = probed(device, local_bytes_to_probe(major, minor), major >= 8);
  info.has_packed_max = info.has_ptx && (major == 9 || major == 10);
  return info;
}

struct KnownDevices {
  struct Entry {
    cl::Device retained;  // or a later sub-device could come to have the same address
    DeviceInfo info;
  };
  std::mutex mutex;
  std::map<cl_device_id, Entry> entries;
};

Device completed(Device device) {
  auto& [mutex, entries] = base::immortal<KnownDevices>();
  const std::scoped_lock lock(mutex);
  if (!entries.contains(device.handle())) entries.insert({device.handle(), {device.handle, examined(device)}});
  device.info = entries.at(device.handle()).info;
  return device;
}

}  // namespace

Device device_of(const cl::CommandQueue& queue) {
  return completed({queue.getInfo<CL_QUEUE_CONTEXT>(), queue.getInfo<CL_QUEUE_DEVICE>(), {}});
}

Device device_without_context(const cl::Device& device) { return completed({{}, device, {}}); }

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

bool has_extension(const cl::Device& device, std::string_view name) {
  const std::string names = device.getInfo<CL_DEVICE_EXTENSIONS>();
  // Wine reports a greater length than its list has.
  return fmt::format(" {} ", names.substr(0, names.find('\0'))).find(fmt::format(" {} ", name)) != std::string::npos;
}

}  // namespace clfft::runtime
