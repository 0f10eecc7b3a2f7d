#pragma once

#include "opencl/device.hpp"

namespace clfft::client {

// The CUDA device of that number, whose sessions hold CUDA's pointers and streams. A failure says what is missing.
[[nodiscard]] Device cuda_device(std::size_t number);

}  // namespace clfft::client
