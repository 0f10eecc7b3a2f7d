#include "runtime/probe.hpp"

#include <algorithm>
#include <vector>

#include "runtime/error.hpp"
#include "runtime/hints.hpp"
#include "runtime/program_cache.hpp"

namespace clfft::runtime {
namespace {

// Each word is written by one work-item and read by another. The factor is an argument, so the compiler cannot fold
// the array away, and odd, so all words differ.
constexpr const char* probe_source = R"(
__kernel __attribute__((reqd_work_group_size({0}, 1, 1))) void probe(__global uint* sums, uint factor) {{
  __local uint words[{1}];
  for (uint i = get_local_id(0); i < {1}; i += {0}) words[i] = i * factor;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = {2};
  for (uint i = get_local_id(0); i < {1}; i += {0}) sum += words[{1} - 1 - i];
  sums[get_local_id(0)] = sum;
}}
)";
// The sums start as zeros.
constexpr const char* hinted_zero =
    "as_uint(clfft_read_float((__global float*)sums + get_local_id(0)));\n  CLFFT_PREFETCH(sums)";
constexpr cl_uint factor = 2654435761U;

std::vector<cl_uint> expected_sums(std::size_t group_size, std::size_t words) {
  std::vector<cl_uint> sums(group_size);
  for (std::size_t i = 0; i < words; ++i) sums[i % group_size] += static_cast<cl_uint>(words - 1 - i) * factor;
  return sums;
}

// On a queue of its own, so as not to wait for the caller's work.
std::vector<cl_uint> computed_sums(const Device& device, cl::Kernel& kernel, std::size_t group_size) {
  std::vector<cl_uint> sums(group_size);
  const std::size_t bytes = sums.size() * sizeof(cl_uint);
  const cl::Buffer buffer(device.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, sums.data());
  const cl::CommandQueue queue(device.context, device.handle);
  kernel.setArg(0, buffer);
  kernel.setArg(1, factor);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, group_size, group_size);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, sums.data());
  return sums;
}

}  // namespace

std::int64_t local_bytes_to_probe(int major, int minor) {
  constexpr std::int64_t kib = 1024;
  const int capability = 10 * major + minor;
  if (major == 9 || major == 10) return 224 * kib;
  if (capability == 80) return 160 * kib;
  if (capability == 70 || capability == 86 || capability == 89 || major == 12) return 96 * kib;
  return capability == 75 ? 64 * kib : 0;
}

DeviceInfo probed(const Device& device, std::int64_t local_bytes, bool try_ptx) {
  const auto group_size = static_cast<std::size_t>(device.info.max_group_size);
  const std::size_t words = static_cast<std::size_t>(local_bytes) / sizeof(cl_uint);
  DeviceInfo info = device.info;
  info.has_ptx = try_ptx;
  const std::string source =
      hint_definitions(info, false) + fmt::format(probe_source, group_size, words, try_ptx ? hinted_zero : "0");
  try {
    cl::Kernel kernel(built_program({device.context, device.handle, info}, source), "probe");
    if (computed_sums(device, kernel, group_size) != expected_sums(group_size, words)) return device.info;
    info.local_bytes = std::max(info.local_bytes, local_bytes);
    info.kernels_understate_group_size = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle) < group_size;
    return info;
  } catch (const Error&) {  // it did not compile
    return device.info;
  } catch (const cl::Error&) {  // it did not run
    return device.info;
  }
}

}  // namespace clfft::runtime
