#pragma once

#include <cstddef>
#include <cstdint>

namespace clfft::client::bench {

// The plain kernels that a user writes around cuFFT. Each call queues one on CUDA's default stream, and all pointers
// are the device's.
template <class Real>
struct CudaSteps {
  // Frames of `length` scalars, `hop` apart, side by side until `count` are written. The window may be null.
  static void cut_frames(Real* frames, const Real* signal, const Real* window, std::size_t length, std::size_t hop,
                         std::size_t count);
  // Whole frames, each without its mean.
  static void cut_detrended_frames(Real* frames, const Real* signal, const Real* window, std::size_t length,
                                   std::size_t hop, std::size_t frame_count);
  // Each frame of complex numbers is the weighted sum of `taps` successive rows of the signal.
  static void sum_taps(Real* frames, const std::int8_t* signal, const Real* weights, std::size_t length,
                       std::size_t taps, std::size_t frame_count);
  // From sample `first` on, `count` samples of the windowed frames' sum over that of the squared windows, scaled.
  static void overlap_add(Real* signal, const Real* frames, const Real* window, std::size_t length, std::size_t hop,
                          std::size_t frame_count, std::size_t first, std::size_t count, Real scale);

  static void power(Real* powers, const Real* bins, std::size_t count);
  // Two kernels: the first sums each of `partial_rows` shares of the frames, and the second those.
  static constexpr std::size_t partial_rows = 256;
  static void sum_power(Real* sums, Real* partial, const Real* spectra, std::size_t bins, std::size_t frame_count);

  // In place, `count` complex numbers by factors that repeat after `period`.
  static void multiply(Real* values, const Real* factors, std::size_t period, std::size_t count);
};

}  // namespace clfft::client::bench
