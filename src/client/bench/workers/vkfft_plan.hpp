#pragma once

#include <memory>
#include <string>

#include "bench/workers/backend.hpp"
#include "opencl/opencl.hpp"

// VkFFT is all headers, which only vkfft_plan.cpp and vkfft_launch.cpp have to compile. They are built once for each
// of its back ends, by VKFFT_BACKEND.
namespace clfft::client::bench {

#define VKFFT_ON_CUDA (VKFFT_BACKEND == 1)

#if VKFFT_ON_CUDA
struct VkfftDevice {
  int device;  // Its context is current, and the work goes to the default stream.
};
#else
struct VkfftDevice {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
};
#endif

// A transform or a convolution.
[[nodiscard]] std::unique_ptr<Transform> plan_vkfft(Backend& backend, const VkfftDevice& device, const Task& task,
                                                    const Arrays& input, const Arrays& output);

[[nodiscard]] std::string vkfft_version();

}  // namespace clfft::client::bench
