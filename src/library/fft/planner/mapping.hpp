#pragma once

#include <vector>

#include "fft/problem.hpp"
#include "runtime/device_info.hpp"

namespace clfft::fft {

inline constexpr Count warp = 32;  // a GPU's groups are tried in multiples of this many work-items

// How tiles are laid on a device. On a GPU a tile is shared by many work-items, each holding scalars. On a CPU it
// belongs to one work-item, and every value is a vector that runs across columns.
struct Mapping {
  const runtime::DeviceInfo& device;
  Precision precision;
  int lanes;

  bool is_cpu = device.is_cpu;
  Count scalar_bytes = fft::scalar_bytes(precision);
  Count element_bytes = 2 * scalar_bytes * lanes;          // of one place in a tile
  Count max_threads = is_cpu ? 1 : device.max_group_size;  // that share a tile
  Count largest_prime = 31;                                // that a butterfly computes directly

  // The largest radices worth trying, in rising order. Registers set the limit.
  [[nodiscard]] std::vector<Count> radix_caps() const;
  [[nodiscard]] bool is_direct(Count length) const { return largest_prime_factor(length) <= largest_prime; }
  [[nodiscard]] bool suits_rader(Count n) const { return largest_prime_factor(n) == n && is_direct(n - 1); }
};

// The widths of vector worth trying, the native one first. Half of it suits short transforms, which have few columns.
[[nodiscard]] std::vector<int> lane_counts(const runtime::DeviceInfo& device, Precision precision);

// The fewest radices up to `cap`, and then the most even ones, whose product is `length`; in falling order. A prime
// above the cap is a radix of its own. They can be `coprime` if no higher power of a prime exceeds the cap.
[[nodiscard]] std::vector<Count> radices_of(Count length, Count cap, bool coprime = false);

// The ways to transform `length` points in one tile of at most `capacity` places, each as its radices up to `cap`:
// directly if that is possible, or else by Rader and by Bluestein.
[[nodiscard]] std::vector<std::vector<Count>> methods(const Mapping& mapping, Count length, Count cap, Count capacity);

// The length of the complex transform behind a factor.
[[nodiscard]] constexpr Count complex_points(Count length, bool real) {
  return real && length % 2 == 0 ? length / 2 : length;
}

}  // namespace clfft::fft
