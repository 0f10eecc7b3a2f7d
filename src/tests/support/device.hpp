#pragma once

#include <clFFT.ext.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/device_info.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::test {

// The best device of the machine, a GPU before a CPU, with one context and one in-order queue.
struct Machine {
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

// Opens the device on first use and prints its name.
[[nodiscard]] Machine& machine();

// Where the device lacks a property, the queue does without it, and the running test is marked as skipped.
[[nodiscard]] cl::CommandQueue new_queue(cl_command_queue_properties properties = 0);

// Two of the platform's, or else two parts of the one device; fewer where it has neither.
[[nodiscard]] std::vector<cl::Device> two_devices();

template <class T>
[[nodiscard]] cl::Buffer upload(const std::vector<T>& values) {
  // Not by a write: on Intel's CPU runtime another queue may miss it, as ops/driver_faults.c shows.
  return {machine().context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
          const_cast<T*>(values.data())};
}

template <class T>
[[nodiscard]] std::vector<T> download(const cl::Buffer& buffer) {
  std::vector<T> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
  machine().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
  return values;
}

// What the planner is told about the device. Every plan is valid OpenCL, so all of them run on the real one.
enum class Pose : std::uint32_t {  // NOLINT(performance-enum-size): the drawn ones follow
  real,
  no_extras,     // the real device, held to what OpenCL promises
  gpu,           // 48 KiB of local memory, groups of 256
  gpu_16k,       // 16 KiB
  cramped_gpu,   // 1 KiB, so that a few hundred points take several passes
  serial_gpu,    // groups of one work-item
  narrow_cpu,    // vectors of 16 bytes
  wide_cpu,      // vectors of 64 bytes
  cramped_cpu,   // 1 KiB for a tile
  chunking_cpu,  // also a tiny cache, so that a batch runs in chunks
  no_double,
  first_drawn,
};

// A device whose type, vector width, local memory, group size and largest buffer are drawn at random, within what the
// real one can run. Some problems do not fit its largest buffer, which holds at least 256 KiB.
[[nodiscard]] constexpr Pose drawn_pose(std::uint64_t seed) {
  return static_cast<Pose>(static_cast<std::uint64_t>(Pose::first_drawn) + seed);
}

// The drawn devices whose largest buffer holds any random problem, numbered from 0.
[[nodiscard]] Pose roomy_drawn_pose(std::uint64_t number);

// Those on which every problem has a plan.
inline constexpr std::array capable_poses{Pose::real,        Pose::no_extras,   Pose::gpu,        Pose::gpu_16k,
                                          Pose::cramped_gpu, Pose::serial_gpu,  Pose::narrow_cpu, Pose::wide_cpu,
                                          Pose::cramped_cpu, Pose::chunking_cpu};

[[nodiscard]] std::string name_of(Pose pose);
[[nodiscard]] runtime::DeviceInfo info_of(Pose pose);

void assume(clfftPlanHandle plan, Pose pose);

}  // namespace clfft::test
