#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "problems/layout.hpp"
#include "problems/noise.hpp"
#include "problems/problem.hpp"

namespace clfft::client {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, kind, is_double, lengths, batch, inverse)

}  // namespace clfft::client

// What the benchmark and its workers agree on.
namespace clfft::client::bench {

using Json = nlohmann::json;

// Peers are asked for `plain` alone, and those that have one for `convolution` too.
enum class Variant : std::uint8_t {
  plain,  // Interleaved.
  planar,
  callbacks,
  half,
  convolution,  // Circular, with a filter as long as the signal.
  copy,
  operation  // Not a transform: the task's operation stands in place of its problem.
};

// Where a batch lies, if it is not packed and out of place.
struct Arrangement {
  bool in_place = false;
  bool columns = false;  // The batch axis is the fastest in memory.

  friend bool operator==(const Arrangement&, const Arrangement&) = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arrangement, in_place, columns)

inline constexpr double pre_callback_gain = 2;
inline constexpr double post_callback_gain = 0.25;

struct Task {
  Problem problem;
  Variant variant = Variant::plain;
  std::string operation{};  // The name of one.
  Arrangement arrangement{};

  friend bool operator==(const Task&, const Task&) = default;

  [[nodiscard]] Placement placement() const;
  // Whether a library may overwrite the input, so that each launch works on what the one before it left.
  [[nodiscard]] bool feeds_back() const { return arrangement.in_place || problem.kind == Kind::c2r; }
  // The input over the noise: a power of two, which changes no rounding.
  [[nodiscard]] double amplitude() const;
  // How many launches may follow one another before the input must be restored.
  [[nodiscard]] std::size_t launches_in_range() const;
  // The output over the reference.
  [[nodiscard]] double gain() const {
    return amplitude() * (variant == Variant::callbacks ? pre_callback_gain * post_callback_gain : 1);
  }
  [[nodiscard]] std::vector<std::size_t> checked_items() const {
    if (problem.batch == 1) return {0};
    return {0, problem.batch - 1};
  }
  template <class Real>
  [[nodiscard]] std::vector<Real> filter() const {
    return random_input<Real>(problem.with_batch(1), problem.batch);
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, problem, variant, operation, arrangement)

// What a worker is told when it starts.
struct Settings {
  std::size_t platform = 0;
  std::size_t device = 0;
  unsigned threads = 1;  // Of a library on the host.
  bool cuda = false;     // For this library.
  bool tune = false;
  bool explain = false;
  std::string wisdom;
  std::string library_path;  // Of another libclFFT.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, platform, device, threads, cuda, tune, explain, wisdom, library_path)

}  // namespace clfft::client::bench
