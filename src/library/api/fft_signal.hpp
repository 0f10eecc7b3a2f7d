#pragma once

#include "api/fft_settings.hpp"

// The parts of problem_of() for frames, powers and centred sides. Each throws where the settings contradict each other.
namespace clfft::api {

// Once the problem has its axes, and in this order.
void add_power(fft::Problem& problem, const FftSettings& settings);
void add_frames(fft::Problem& problem, const FftSettings& settings);
void centre(fft::Problem& problem, const FftSettings& settings);

// See clfftGetPlanSpectrumCount().
[[nodiscard]] fft::Count spectrum_count(const FftSettings& settings);

}  // namespace clfft::api
