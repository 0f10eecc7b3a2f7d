#include "runtime/opencl/probe.hpp"

#include <optional>
#include <sstream>
#include <vector>

#include "base/error.hpp"
#include "runtime/counters.hpp"
#include "runtime/hints.hpp"
#include "runtime/opencl/own_context.hpp"
#include "runtime/opencl/program_cache.hpp"
#include "runtime/store.hpp"

namespace clfft::runtime {
namespace {

// Each word is written by one work-item and read by another. The factor is an argument, so the compiler cannot fold
// the array away, and odd, so all words differ.
constexpr const char* probe_source = R"(
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void probe(__global uint* sums, uint factor) {
  __local uint words[WORDS];
  const uint thread = get_local_id(0);
  uint sum = 0;
#ifdef CLFFT_PREFETCH
  // The sums start as zeros, and have two counters after them. The second group adds its own to those of the first.
  __global uint* const counters = sums + GROUP;
  if (thread == 0 && clfft_draw(counters, 2) == 1) clfft_acquire(counters + 1, 1, 3);
  barrier(CLK_GLOBAL_MEM_FENCE);
  sum = as_uint(clfft_read_lines_once_float((__global float*)sums + thread));
  CLFFT_PREFETCH(sums);
#endif
  for (uint i = thread; i < WORDS; i += GROUP) words[i] = i * factor;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = thread; i < WORDS; i += GROUP) sum += words[WORDS - 1 - i];
#ifndef CLFFT_PREFETCH
  sums[thread] = sum;
#else
  clfft_write_once_float((__global float*)sums + thread, as_float(sum));
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (thread == 0) clfft_release(counters + 1, 3);
#endif
}
)";
constexpr std::size_t counter_count = 2;
constexpr cl_uint factor = 2654435761U;

std::vector<cl_uint> expected_sums(std::size_t groups, std::size_t group_size, std::size_t words) {
  std::vector<cl_uint> sums(group_size + counter_count);
  for (std::size_t i = 0; i < words; ++i)
    sums[i % group_size] += static_cast<cl_uint>(groups * (words - 1 - i)) * factor;
  return sums;
}

// On a queue of its own, so as not to wait for the caller's work.
std::vector<cl_uint> computed_sums(const Device& device, cl::Kernel& kernel, std::size_t groups,
                                   std::size_t group_size) {
  std::vector<cl_uint> sums(group_size + counter_count);
  const std::size_t bytes = sums.size() * sizeof(cl_uint);
  const cl::Buffer buffer(device.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, sums.data());
  const cl::CommandQueue queue(device.context, device.handle);
  kernel.setArg(0, buffer);
  kernel.setArg(1, factor);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * group_size, group_size);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, sums.data());
  return sums;
}

// What a probe saw work. It is stored as the three numbers.
struct Verdict {
  std::int64_t local_bytes = 0;
  bool has_ptx = false, kernels_understate_group_size = false;
};

std::optional<Verdict> tried(Device device, Verdict hope) {
  const auto group_size = static_cast<std::size_t>(device.info.max_group_size);
  const std::size_t words = static_cast<std::size_t>(hope.local_bytes) / sizeof(cl_uint);
  device.info.has_ptx = hope.has_ptx;
  const std::size_t groups = hope.has_ptx ? 2 : 1;
  const std::string extras =
      hope.has_ptx ? hint_definitions(device.info, false) + counter_definitions(device.info) : "";
  const std::string source =
      fmt::format("#define GROUP {}\n#define WORDS {}\n{}{}", group_size, words, extras, probe_source);
  try {
    cl::Kernel kernel(built_program(device, source), "probe");
    if (computed_sums(device, kernel, groups, group_size) != expected_sums(groups, group_size, words))
      return std::nullopt;
    hope.kernels_understate_group_size = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle) < group_size;
    return hope;
  } catch (const base::Error&) {  // it did not compile
    return std::nullopt;
  } catch (const cl::Error&) {  // it did not run
    return std::nullopt;
  }
}

// Both extras are tried together first, so that a card which has both pays for one compile.
std::optional<Verdict> best_that_works(const Device& device, std::int64_t local_bytes, bool try_ptx) {
  const std::int64_t promised = device.info.local_bytes;
  for (const bool ptx : {true, false})
    for (const bool more_memory : {true, false}) {
      if ((ptx && !try_ptx) || (more_memory && local_bytes <= promised)) continue;
      if (const auto verdict = tried(device, {more_memory ? local_bytes : promised, ptx})) return verdict;
    }
  return std::nullopt;
}

// Where nothing at all worked, the card may only have been short of memory just then; so that is not remembered.
std::optional<Verdict> remembered_or_probed(const Device& device, std::int64_t local_bytes, bool try_ptx) {
  constexpr std::string_view shelf = "probe";
  const std::string key = fmt::format("probe 2\n{}\n{} {} {} {:d}", device.info.identity, device.info.max_group_size,
                                      device.info.local_bytes, local_bytes, try_ptx);
  std::istringstream stored(store::find(shelf, key).value_or(""));
  if (Verdict v; stored >> v.local_bytes >> v.has_ptx >> v.kernels_understate_group_size) return v;
  const std::optional<Verdict> v = best_that_works(with_context(device), local_bytes, try_ptx);
  if (v)
    store::keep(shelf, key,
                fmt::format("{} {:d} {:d}\n", v->local_bytes, v->has_ptx, v->kernels_understate_group_size));
  return v;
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
  DeviceInfo info = device.info;
  const std::optional<Verdict> verdict = remembered_or_probed(device, local_bytes, try_ptx);
  if (!verdict) return info;
  info.has_ptx = info.groups_can_wait = verdict->has_ptx;
  info.kernels_understate_group_size = verdict->kernels_understate_group_size;
  if (verdict->local_bytes > info.local_bytes) {
    info.local_bytes = verdict->local_bytes;
    info.local_reserve = 0;  // the probe declared all of that
    info.device_understates_local_memory = true;
  }
  return info;
}

}  // namespace clfft::runtime
