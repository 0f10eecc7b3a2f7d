#pragma once

#include <cmath>
#include <limits>

// The arithmetic of checks, in which a NaN must never get lost.
namespace clfft::client::dwarfs {

// The unit roundoff, which LAPACK calls epsilon.
template <class Real>
inline constexpr double roundoff_of = std::numeric_limits<Real>::epsilon() / 2;

// The larger, or a NaN if either is one.
[[nodiscard]] inline double worse(double a, double b) { return a > b || std::isnan(a) ? a : b; }

// An error over its bound, where no error is within any bound.
[[nodiscard]] inline double ratio_of(double error, double bound) { return error == 0 ? 0 : error / bound; }

}  // namespace clfft::client::dwarfs
