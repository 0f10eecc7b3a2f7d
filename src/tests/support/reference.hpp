#pragma once

#include <string>

#include "support/problem.hpp"

namespace clfft::test {

// How far results lie from FFTW's in the next higher precision. Sums, so that several runs can be averaged.
struct Deviation {
  double error_squared = 0;
  double signal_squared = 0;
  std::string outliers;  // the first elements that are plainly wrong

  Deviation& operator+=(const Deviation& other);
  [[nodiscard]] double relative() const;  // the L2 error
};

[[nodiscard]] Deviation deviation(const Problem& problem, clfftDirection direction, const Values& input,
                                  const Values& output);

// FFTW's result in the problem's own precision.
[[nodiscard]] Values fftw_result(const Problem& problem, clfftDirection direction, const Values& input);

// Uniform in -1..1, with all the bits of the problem's precision.
[[nodiscard]] Values random_values(Count count, bool real, bool is_double, std::uint64_t seed);

// The filter that tests use for a problem.
[[nodiscard]] Values filter_values(const Problem& problem);

}  // namespace clfft::test
