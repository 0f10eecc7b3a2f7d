#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "opencl/session.hpp"
#include "problems/layout.hpp"
#include "problems/problem.hpp"

namespace clfft::client::transform {

struct Job {
  Problem problem;
  Placement placement;
  double scale = 1;
  std::size_t repeats = 0;  // None are timed if 0.
  bool tune = false;
  bool explain = false;
};

struct Timing {
  double seconds = 0;
  double fftw_seconds = 0;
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

// Transforms, checks and times. The packed input is asked for only once the device has accepted the job; the packed
// output is left in `result`.
template <class Real>
[[nodiscard]] Outcome run_job(const Session& session, const Job& job, const std::function<std::vector<Real>()>& source,
                              std::vector<Real>& result);

}  // namespace clfft::client::transform
