#pragma once

#include <cstdint>

namespace clfft::runtime {

// All that a planner may know about a device. Tests make these up.
struct DeviceInfo {
  bool is_cpu = false;
  bool has_double = true;
  std::int64_t compute_units = 1;
  std::int64_t max_group_size = 1;
  std::int64_t local_bytes = 0;   // for one work-group; more than the device reports only where a probe confirmed it
  std::int64_t vector_bytes = 4;  // of a native vector of floats
  std::int64_t cache_bytes = 0;   // of the last level
  std::int64_t max_buffer_bytes = 0;
  // Vectors of 64 bytes pass through a core in two halves, as on AMD's Zen 4.
  bool splits_wide_vectors = false;
  // A probe saw a group of max_group_size run, although its kernel reported a lower limit.
  bool kernels_understate_group_size = false;
  // Kernels may use what OpenCL C does not promise, such as a compiler's own builtins.
  bool allows_extras = false;
  // A probe saw the inline PTX of runtime/hints.hpp work, also after runtime/assembler.hpp where programs are stored.
  bool has_ptx = false;
};

}  // namespace clfft::runtime
