#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <functional>

#include "bench/task.hpp"

// VkFFT is one header of 30,000 lines, which only vkfft_plan.cpp has to compile.
namespace clfft::client::bench {

struct VkfftOperands {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_mem input;
  cl_mem output;
  std::size_t input_bytes;
  std::size_t output_bytes;
};

// Plans a transform, and returns what launches it. A c2r transform overwrites its input.
[[nodiscard]] std::function<void()> plan_vkfft(const Task& task, const VkfftOperands& operands);

// As 10226 for 1.2.26.
[[nodiscard]] int vkfft_version();

}  // namespace clfft::client::bench
