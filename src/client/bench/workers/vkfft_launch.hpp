#pragma once

#include <vkFFT.h>

namespace clfft::client::bench {

// VkFFTAppend, whose time counts in every launch, and which is therefore compiled with optimisation.
[[nodiscard]] VkFFTResult launch_vkfft(VkFFTApplication& application, int direction, VkFFTLaunchParams& parameters);

}  // namespace clfft::client::bench
