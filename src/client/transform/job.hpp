#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "opencl/session.hpp"
#include "problems/layout.hpp"
#include "problems/problem.hpp"
#include "problems/stages.hpp"

namespace clfft::client::transform {

template <class Real>
[[nodiscard]] bool all_finite(std::span<const Real> values) {
  return std::ranges::all_of(values, [](Real value) { return std::isfinite(value); });
}

struct Job {
  Problem problem;
  Placement placement;
  Stages stages{};
  double scale = 1;
  std::size_t repeats = 0;  // None are timed if 0.
  bool tune = false;
  bool explain = false;

  [[nodiscard]] bool has_finite_filters() const {
    return !stages.filters || all_finite<double>(stages.filters->values);
  }
};

struct Timing {
  double seconds = 0;
  double fftw_seconds = 0;  // 0 for a job with stages.
  unsigned fftw_threads = 1;
};

struct Outcome {
  std::optional<double> error;  // None if the input holds an infinity or a NaN, which leaves nothing to compare.
  bool passed = true;
  double bake_seconds = 0;
  std::size_t passes = 0;
  std::size_t scratch_bytes = 0;
  std::string description;
  std::vector<double> pass_seconds;
  std::optional<Timing> timing;
};

// The relative L2 error of the packed results of some of the job's items, and the most that passes.
template <class Real>
[[nodiscard]] double error_of(const Job& job, const std::vector<Real>& input, const std::vector<Real>& result);
[[nodiscard]] double tolerance_of(const Job& job);

// Transforms, checks and times. The packed input is asked for only once the device has accepted the job; the packed
// output is left in `result`.
template <class Real>
[[nodiscard]] Outcome run_job(const Session& session, const Job& job, const std::function<std::vector<Real>()>& source,
                              std::vector<Real>& result);

}  // namespace clfft::client::transform
