#pragma once

#include <clFFT.ops.h>

#include <span>

// What a diffusion is checked and timed against.
namespace clfft::client {

// All the iterations, in place on packed images, by plain loops that follow the definition.
template <class Real>
void diffuse_on_host(const clfftSrad& srad, std::span<Real> images, unsigned threads);

// The variance of one image's region over its squared mean.
template <class Real>
[[nodiscard]] double speckle_of(const clfftSrad& srad, std::span<const Real> image);

// The largest difference of a pixel from the one expected, over that. It is infinite if there is a NaN.
template <class Real>
[[nodiscard]] double pixel_error(std::span<const Real> actual, std::span<const double> expected);

}  // namespace clfft::client
