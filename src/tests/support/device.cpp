#include "support/device.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <stdexcept>

#include "api/testing.hpp"
#include "runtime/cuda/context.hpp"
#include "runtime/opencl/device.hpp"
#include "support/on_cuda.hpp"

namespace clfft::test {
namespace {

constexpr std::int64_t kib = 1024;

cl::Device best_device() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl_device_type type : std::array<cl_device_type, 2>{CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL}) {
    for (const cl::Platform& platform : platforms) {
      std::vector<cl::Device> devices;
      platform.getDevices(type, &devices);
      if (!devices.empty()) return devices.front();
    }
  }
  throw std::runtime_error("the tests need an OpenCL device, and there is none");
}

Machine open_cuda() {
  cl_context context = nullptr;
  clfftCudaGetContext(0, &context);
  const cl::Device device = runtime::cuda::compiler_of(0);
  fmt::print("Device: {}, through CUDA\n", device.getInfo<CL_DEVICE_NAME>());
  return {device, cl::Context(context), cl::CommandQueue(clfftCudaQueue(new_stream()))};
}

Machine open_machine() {
  if (on_cuda()) return open_cuda();
  const cl::Device device = best_device();
  const cl::Context context(device);
  fmt::print("Device: {}\n", device.getInfo<CL_DEVICE_NAME>());
  std::fflush(stdout);
  return {device, context, cl::CommandQueue(context, device)};
}

runtime::DeviceInfo made_up_gpu(runtime::DeviceInfo info, std::int64_t local_bytes, std::int64_t group_size) {
  info.is_cpu = false;
  info.compute_units = 16;
  info.max_group_size = group_size;
  info.local_bytes = local_bytes;
  info.local_reserve = 0;
  info.vector_bytes = 4;
  info.cache_bytes = 4 * kib * kib;
  info.allows_extras = info.has_ptx = info.has_packed_max = info.groups_can_wait = false;
  return info;
}

runtime::DeviceInfo made_up_cpu(runtime::DeviceInfo info, std::int64_t vector_bytes, std::int64_t local_bytes,
                                std::int64_t cache_bytes) {
  info.allows_extras = info.allows_extras && info.is_cpu;
  info.vector_bytes =
      info.is_cpu ? vector_bytes
                  : std::min<std::int64_t>(vector_bytes, 16);  // a GPU's compiler takes a minute over wider ones
  info.has_ptx = info.has_packed_max = info.groups_can_wait = info.is_amd_cpu = info.splits_wide_vectors = false;
  info.is_cpu = true;
  info.compute_units = 4;
  info.local_bytes = local_bytes;
  info.local_reserve = 0;
  info.cache_bytes = cache_bytes;
  return info;
}

runtime::DeviceInfo drawn_device(const runtime::DeviceInfo& real, unsigned seed) {
  std::mt19937 engine(seed);
  const auto one_of = [&](std::initializer_list<std::int64_t> values) {
    return values.begin()[engine() % values.size()];
  };
  const std::int64_t local_bytes = one_of({1, 2, 4, 16, 32, 48, 64, 256}) * kib - one_of({0, 64});
  const std::int64_t group_size = one_of({1, 8, 32, 64, 96, 128, 256, 384, 1024});
  const std::int64_t vector_bytes = one_of({4, 4, 8, 16, 32, 64});
  const std::int64_t cache_bytes = one_of({0, 256, 4096, 32768}) * kib;
  runtime::DeviceInfo info = seed % 2 == 0 ? made_up_cpu(real, vector_bytes, local_bytes, cache_bytes)
                                           : made_up_gpu(real, local_bytes, group_size);
  info.local_bytes = std::min(local_bytes, real.local_bytes);
  info.max_group_size = std::min(group_size, real.max_group_size);
  info.compute_units = one_of({1, 3, 16, 120});
  info.max_buffer_bytes = std::min(one_of({256, 4 * kib, 128 * kib, kib * kib}) * kib, real.max_buffer_bytes);
  info.has_fma = one_of({0, 1}) == 1;
  return info;
}

}  // namespace

Pose roomy_drawn_pose(std::uint64_t number) {
  for (std::uint64_t seed = 0;; ++seed)
    if (info_of(drawn_pose(seed)).max_buffer_bytes >= 64 * kib * kib && number-- == 0) return drawn_pose(seed);
}

runtime::DeviceInfo info_of(Pose pose) {
  runtime::DeviceInfo real =
      (on_cuda() ? runtime::device_without_context(machine().device) : runtime::device_of(machine().queue)).info;
  constexpr std::int64_t ample_cache = 32 * kib * kib;
  switch (pose) {
    case Pose::real:
      break;
    case Pose::no_extras:
      real.allows_extras = real.has_ptx = real.has_packed_max = real.groups_can_wait = false;
      break;
    case Pose::no_double:
      real.has_double = false;
      break;
    case Pose::gpu:
      return made_up_gpu(real, 48 * kib, 256);
    case Pose::gpu_16k:
      return made_up_gpu(real, 16 * kib, 256);
    case Pose::cramped_gpu:
      return made_up_gpu(real, kib, 64);
    case Pose::serial_gpu:
      return made_up_gpu(real, 48 * kib, 1);
    case Pose::narrow_cpu:
      return made_up_cpu(real, 16, 32 * kib, ample_cache);
    case Pose::wide_cpu:
      return made_up_cpu(real, 64, 48 * kib, ample_cache);
    case Pose::cramped_cpu:
      return made_up_cpu(real, 32, kib, ample_cache);
    case Pose::chunking_cpu:
      return made_up_cpu(real, 16, kib, 256 * kib);
    default:
      return drawn_device(real, static_cast<unsigned>(pose));
  }
  return real;
}

Machine& machine() {
  // Never destroyed: the driver may be gone before static destructors run.
  static auto* const opened = new Machine(open_machine());
  return *opened;
}

cl::CommandQueue new_queue(cl_command_queue_properties properties) {
  if (on_cuda()) return cl::CommandQueue(clfftCudaQueue(new_stream()));
  const cl_command_queue_properties offered = machine().device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>();
  if ((properties & ~offered) != 0) [] { GTEST_SKIP() << "the device has no out-of-order queues"; }();
  return {machine().context, machine().device, properties & offered};
}

std::vector<cl::Device> two_devices() {
  std::vector<cl::Device> devices;
  cl::Device whole = machine().device;
  cl::Platform(whole.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  if (devices.size() < 2 && whole.getInfo<CL_DEVICE_PARTITION_MAX_SUB_DEVICES>() >= 2) {
    const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    whole.createSubDevices(equally.data(), &devices);
  }
  devices.resize(std::min<std::size_t>(devices.size(), 2));
  return devices;
}

std::string name_of(Pose pose) {
  if (pose >= Pose::first_drawn) {
    const runtime::DeviceInfo info = info_of(pose);
    return fmt::format("{}_vector{}_local{}_group{}_units{}_buffer{}", info.is_cpu ? "cpu" : "gpu", info.vector_bytes,
                       info.local_bytes, info.max_group_size, info.compute_units, info.max_buffer_bytes);
  }
  constexpr std::array names{"real",       "no_extras", "gpu",         "gpu_16k",      "cramped_gpu", "serial_gpu",
                             "narrow_cpu", "wide_cpu",  "cramped_cpu", "chunking_cpu", "no_double"};
  return names.at(static_cast<std::size_t>(pose));
}

void assume(clfftPlanHandle plan, Pose pose) {
  if (pose != Pose::real) api::assume_device(plan, info_of(pose));
}

}  // namespace clfft::test
