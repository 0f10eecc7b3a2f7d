#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

#include "problems/problem.hpp"
#include "references/fftw.hpp"
#include "system/parallel.hpp"

namespace clfft::client {

// The precision in which results of type Real are checked.
template <class Real>
using Wider = std::conditional_t<std::is_same_v<Real, float>, double, long double>;

template <class Real>
[[nodiscard]] std::vector<Wider<Real>> widen(const std::vector<Real>& values) {
  return {values.begin(), values.end()};
}

// The unscaled packed output of the problem, by FFTW in the precision of Wide.
template <class Wide>
[[nodiscard]] std::vector<Wide> reference(const Problem& problem, std::vector<Wide> input) {
  // Starting threads costs more than a small transform does.
  constexpr std::size_t scalars_per_thread = std::size_t{1} << 18U;
  const FftwOptions options{
      .threads = static_cast<unsigned>(std::min<std::size_t>(host_threads(), input.size() / scalars_per_thread + 1))};
  if (problem.kind == Kind::c2c) {
    FftwPlan<Wide>(problem, input.data(), input.data(), options).execute();
    return input;
  }
  std::vector<Wide> output(problem.batch * problem.output_scalars());
  FftwPlan<Wide>(problem, input.data(), output.data(), options).execute();
  return output;
}

// The L2 norm of actual - scale * expected over that of scale * expected, or over `least_norm` if that is more. It is
// infinite where `actual` holds a NaN or has another size, so that no comparison lets those pass.
template <class Real, class Wide>
[[nodiscard]] double relative_error(const std::vector<Real>& actual, const std::vector<Wide>& expected,
                                    double scale = 1, long double least_norm = 0) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (actual.size() != expected.size()) return infinity;
  long double difference = 0;
  long double norm = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (!std::isfinite(actual[i])) return infinity;
    const long double wanted = static_cast<long double>(expected[i]) * static_cast<long double>(scale);
    const long double off = static_cast<long double>(actual[i]) - wanted;
    difference += off * off;
    norm += wanted * wanted;
  }
  if (!std::isfinite(difference)) return infinity;
  return difference == 0 ? 0 : static_cast<double>(std::sqrt(difference / std::max(norm, least_norm * least_norm)));
}

// The error above which a client's check fails: a few times the library's bound, which holds for averages.
[[nodiscard]] inline double tolerance(const Problem& problem) { return problem.is_double ? 4e-15 : 1e-6; }

}  // namespace clfft::client
