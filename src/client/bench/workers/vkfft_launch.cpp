#include "bench/workers/vkfft_launch.hpp"

namespace clfft::client::bench {

VkFFTResult launch_vkfft(VkFFTApplication& application, int direction, VkFFTLaunchParams& parameters) {
  return VkFFTAppend(&application, direction, &parameters);
}

}  // namespace clfft::client::bench
