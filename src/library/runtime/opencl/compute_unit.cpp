#include "runtime/opencl/compute_unit.hpp"

#include <algorithm>
#include <vector>

#include "runtime/opencl/device.hpp"

namespace clfft::runtime {
namespace {

constexpr cl_uint amd_vendor = 0x1002, intel_vendor = 0x8086;

// By number, since not every system's headers have them.
constexpr cl_device_info amd_wavefront_width = 0x4043, intel_sub_group_sizes = 0x4108, intel_eus_per_subslice = 0x4254,
                         intel_threads_per_eu = 0x4255;

template <class Answer>
Answer vendors_answer(const cl::Device& gpu, std::string_view extension, cl_device_info query, Answer otherwise) {
  if (has_extension(gpu, extension)) gpu.getInfo(query, &otherwise);
  return otherwise;
}

// NVIDIA's driver reports the first level as its cache. The shares of the second are the least of each family.
ComputeUnit nvidia_multiprocessor(cl_uint major, cl_uint minor) {
  const auto with = [](std::int64_t warps, std::int64_t groups, std::int64_t local_kib, std::int64_t cache_kib = 48) {
    return ComputeUnit{32, 4, 512, 255, warps, groups, local_kib << 10, cache_kib << 10};
  };
  const cl_uint capability = 10 * major + minor;
  if (major == 9 || major == 10) return with(64, 32, 224, 384);
  if (capability == 80) return with(64, 32, 160, 384);
  if (capability == 86 || capability == 87) return with(48, 16, 96, 72);
  if (major >= 8) return with(48, 24, 96, 512);
  if (capability == 75) return with(32, 16, 64);
  if (major == 7 || capability == 61 || capability == 52) return with(64, 32, 96);
  return major >= 5 ? with(64, 32, 64) : with(64, 16, 48);
}

// RDNA, whose wavefronts have 32 work-items, gives a group a pair of compute units. GCN's limits are the lower ones.
ComputeUnit amd_compute_unit(const cl::Device& gpu) {
  const bool rdna = vendors_answer<cl_uint>(gpu, "cl_amd_device_attribute_query", amd_wavefront_width, 64) == 32;
  return rdna ? ComputeUnit{32, 4, 1024, 256, 64, 32, 128 << 10} : ComputeUnit{64, 4, 256, 256, 40, 16, 64 << 10};
}

// Each hardware thread has 128 registers of its own, as wide as the narrowest sub-group. Older drivers are Gen9's.
ComputeUnit intel_subslice(const cl::Device& gpu) {
  constexpr std::string_view attributes = "cl_intel_device_attribute_query";
  const std::int64_t eus = vendors_answer<cl_uint>(gpu, attributes, intel_eus_per_subslice, 8);
  const std::int64_t threads = vendors_answer<cl_uint>(gpu, attributes, intel_threads_per_eu, 7);
  const auto widths =
      vendors_answer<std::vector<std::size_t>>(gpu, "cl_intel_required_subgroup_size", intel_sub_group_sizes, {8});
  if (eus == 0 || threads == 0 || widths.empty()) return {};
  return {static_cast<std::int64_t>(std::ranges::min(widths)),
          eus,
          128 * threads,
          128,
          eus * threads,
          2 * eus,
          eus * (8 << 10)};
}

}  // namespace

ComputeUnit compute_unit_of(const cl::Device& gpu) {
  if (has_extension(gpu, "cl_nv_device_attribute_query"))
    return nvidia_multiprocessor(gpu.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>(),
                                 gpu.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  const cl_uint vendor = gpu.getInfo<CL_DEVICE_VENDOR_ID>();
  if (vendor == amd_vendor) return amd_compute_unit(gpu);
  return vendor == intel_vendor ? intel_subslice(gpu) : ComputeUnit{};
}

}  // namespace clfft::runtime
