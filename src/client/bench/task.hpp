#pragma once

#include <cmath>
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

// Peers are asked for `plain` alone, and cuFFT for `convolution` too.
enum class Variant : std::uint8_t {
  plain,  // Interleaved and out of place.
  in_place,
  planar,
  callbacks,
  half,
  convolution,  // Circular, with a filter as long as the signal.
  copy,
  operation  // Not a transform: the task's operation stands in place of its problem.
};

inline constexpr double pre_callback_gain = 2;
inline constexpr double post_callback_gain = 0.25;

struct Task {
  Problem problem;
  Variant variant = Variant::plain;
  std::string operation{};  // The name of one.

  friend bool operator==(const Task&, const Task&) = default;

  [[nodiscard]] Placement placement() const {
    return packed(problem, variant == Variant::in_place, variant == Variant::planar);
  }
  // The plan's scale. In place it keeps the norm, so that a transform can run on its own output any number of times.
  [[nodiscard]] double scale() const {
    return variant == Variant::in_place ? 1 / std::sqrt(static_cast<double>(problem.points())) : 1;
  }
  // The output over the unscaled reference.
  [[nodiscard]] double gain() const {
    return variant == Variant::callbacks ? pre_callback_gain * post_callback_gain : scale();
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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, problem, variant, operation)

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
