#pragma once

#include <vector>

#include "fft/problem.hpp"
#include "runtime/device_info.hpp"

namespace clfft::fft {

inline constexpr Count warp = 32;  // a GPU's groups are tried in multiples of this many work-items

// How tiles are laid on a device. On a GPU a tile is shared by many work-items, each holding scalars. On a CPU it
// belongs to one work-item, and every value is a vector that runs across columns.
struct Mapping {
  Mapping(const runtime::DeviceInfo& device, Precision precision, int lane_count);

  bool is_cpu;
  int lanes;
  Count scalar_bytes;
  Count element_bytes;  // of one place in a tile
  Count compute_units;
  runtime::ComputeUnit unit;
  bool prefetches;
  Count vector_registers;
  Count turns_per_vector;  // that a core spends on one operation
  Count local_bytes;
  Count max_buffer_bytes;
  Count max_group_size;
  Count max_threads;              // that share a tile
  Count largest_prime = 31;       // that a butterfly computes directly
  std::vector<Count> radix_caps;  // the largest radices worth trying

  [[nodiscard]] bool is_direct(Count length) const { return largest_prime_factor(length) <= largest_prime; }
};

// The widths of vector worth trying, the native one first. Half of it suits short transforms, which have few columns.
[[nodiscard]] std::vector<int> lane_counts(const runtime::DeviceInfo& device, Precision precision);

// The fewest radices up to `cap`, and then the most even ones, whose product is `length`; in falling order. A prime
// above the cap is a radix of its own.
[[nodiscard]] std::vector<Count> radices_of(Count length, Count cap);

// The ways to transform `length` points in one tile of at most `capacity` places, with radices up to `cap`.
[[nodiscard]] std::vector<std::vector<Count>> methods(const Mapping& mapping, Count length, Count cap, Count capacity);

// The length of the complex transform behind a factor.
[[nodiscard]] constexpr Count complex_points(Count length, bool real) {
  return real && length % 2 == 0 ? length / 2 : length;
}

}  // namespace clfft::fft
