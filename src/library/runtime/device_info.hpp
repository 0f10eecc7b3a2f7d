#pragma once

#include <cstdint>
#include <limits>

namespace clfft::runtime {

// The drivers that have a fault which our kernels must step around.
enum class Driver : std::uint8_t { other, pocl, intel_cpu, rusticl };

// All that a planner may know about a device. Tests make these up.
struct DeviceInfo {
  bool is_cpu = false;
  Driver driver = Driver::other;
  bool has_double = true;
  bool has_fma = true;  // in hardware; elsewhere fma() is emulated, slowly
  std::int64_t compute_units = 1;
  std::int64_t max_group_size = 1;
  std::int64_t local_bytes = 0;    // that a kernel may declare
  std::int64_t local_reserve = 0;  // the rest of a work-group's local memory, left for what the compiler adds
  std::int64_t vector_bytes = 4;   // of a native vector of floats
  std::int64_t cache_bytes = 0;    // of the last level
  std::int64_t max_buffer_bytes = 0;
  std::int64_t memory_bytes = std::numeric_limits<std::int64_t>::max();
  // Vectors of 64 bytes pass through a core in two halves, as on AMD's Zen 4.
  bool splits_wide_vectors = false;
  // A probe saw a group of max_group_size run, although its kernel reported a lower limit.
  bool kernels_understate_group_size = false;
  // A probe saw a kernel with local_bytes run, although the device reported less.
  bool device_understates_local_memory = false;
  // Kernels may use what OpenCL C does not promise, such as a compiler's own builtins.
  bool allows_extras = false;
  // A probe saw the inline PTX of runtime/hints.hpp work, also after runtime/assembler.hpp where programs are stored.
  bool has_ptx = false;
};

}  // namespace clfft::runtime
