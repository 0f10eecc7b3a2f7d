#pragma once

#include <clFFT.ops.h>

#include <cstddef>
#include <span>

// The electrostatic potential by its definition. The descriptor must state both dielectric constants.
namespace clfft::client {

template <class Real>
struct PotentialSum {
  clfftPotential settings;
  std::span<const Real> atoms, vertices;

  // By plain loops in the precision of the arrays.
  void compute(std::span<Real> potentials, unsigned threads) const;

  // The largest error at `samples` vertices spread over all, each relative to the sum of the magnitudes of its terms.
  // A term counts for more if its distance is small beside the coordinates, which are rounded.
  [[nodiscard]] double error_of(std::span<const Real> potentials, std::size_t samples) const;
};

}  // namespace clfft::client
