#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace clfft::runtime {

// The drivers that have a fault which our kernels must step around.
enum class Driver : std::uint8_t { other, pocl, intel_cpu, rusticl };

// The part of a GPU that work-groups share: NVIDIA's multiprocessor, AMD's compute unit, Intel's subslice.
// The defaults are for a GPU of which nothing is known, and are low.
struct ComputeUnit {
  std::int64_t warp_size = 32;  // the work-items that run in step
  std::int64_t schedulers = 4;
  std::int64_t lane_registers = 256;  // of 32 bits, that the warps of one scheduler share in each lane
  std::int64_t item_registers = 128;  // the most that one work-item can have
  std::int64_t warps = 32;            // resident at once
  std::int64_t groups = 16;           // likewise
  std::int64_t local_bytes = 0;       // that they can declare between them; 0 for what one group can
  std::int64_t cache_bytes = 0;       // its share of the last cache; 0 where the driver reports that
};

// All that a planner may know about a device. Tests make these up.
struct DeviceInfo {
  // The second is its vendor, name and driver version: what a stored binary or measurement is valid for.
  std::string name{}, identity{};  // NOLINT(readability-redundant-member-init)
  bool is_cpu = false;
  Driver driver = Driver::other;
  bool has_double = true;
  bool double_is_amds = false;  // cl_amd_fp64, which older Radeons have in place of cl_khr_fp64
  bool has_fma = true;          // in hardware; elsewhere fma() is emulated, slowly
  std::int64_t compute_units = 1;
  std::int64_t max_group_size = 1;
  std::int64_t local_bytes = 0;    // that a kernel may declare
  std::int64_t local_reserve = 0;  // the rest of a work-group's local memory, left for what the compiler adds
  std::int64_t vector_bytes = 4;   // of a native vector of floats
  std::int64_t cache_bytes = 0;    // of the last level
  std::int64_t max_buffer_bytes = 0;
  std::int64_t memory_bytes = std::numeric_limits<std::int64_t>::max();
  bool is_amd_cpu = false;
  // Vectors of 64 bytes pass through a core in two halves, as on AMD's Zen 4.
  bool splits_wide_vectors = false;
  // A probe saw a group of max_group_size run, although its kernel reported a lower limit.
  bool kernels_understate_group_size = false;
  // A probe saw a kernel with local_bytes run, although the device reported less.
  bool device_understates_local_memory = false;
  // Kernels may use what OpenCL C does not promise, such as a compiler's own builtins.
  bool allows_extras = false;
  // A probe saw the inline PTX of runtime/hints.hpp work, also after runtime/opencl/assembler.hpp where programs are
  // stored.
  bool has_ptx = false;
  // That PTX can add and compare both 16-bit halves of a word in one instruction, as from Hopper on.
  bool has_packed_max = false;
  // A probe saw one work-group wait for another, through runtime/counters.hpp.
  bool groups_can_wait = false;
  // The executor and the device can start a launch before the last one has ended. It needs PTX.
  bool launches_overlap = false;
  ComputeUnit unit{};  // of a GPU

  [[nodiscard]] const char* double_pragma() const {
    return double_is_amds ? "#pragma OPENCL EXTENSION cl_amd_fp64 : enable\n"
                          : "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  }
};

}  // namespace clfft::runtime
