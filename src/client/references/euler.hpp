#pragma once

#include <clFFT.ops.h>

#include <vector>

// The Euler solver's scheme as plain loops, which the library is checked and timed against.
namespace clfft::client {

inline constexpr std::size_t euler_variables = 5;

// The state after all the descriptor's iterations from the free stream, whatever its tolerance and precision.
template <class Real>
[[nodiscard]] std::vector<Real> relax_on_host(const clfftEuler& euler, unsigned threads);

// Their largest difference, or infinity if either holds a NaN.
template <class Real>
[[nodiscard]] double state_difference(const std::vector<Real>& state, const std::vector<double>& expected);

}  // namespace clfft::client
