#pragma once

#include <cstddef>

#include "opencl/session.hpp"
#include "scenarios.hpp"

namespace clfft::client::callbacks {

struct Measurement {
  double seconds = 0;
  double error = 0;
};

struct Comparison {
  Measurement separate;
  Measurement fused;
};

// Runs the scenario's snippets as kernels of their own and as callbacks. Each way is baked, run once and checked, and
// only then timed. Where the scenario expects nothing, FFTW checks the transform between the separate kernels, and
// their result checks the callbacks'.
template <class Real>
[[nodiscard]] Comparison compare(const Session& session, const Scenario<Real>& scenario, std::size_t repeats,
                                 bool tune);

}  // namespace clfft::client::callbacks
