#pragma once

// Khronos' C++ handles, set up the same way for the whole library. A failed call throws cl::Error.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
// Apple's headers lack NVIDIA's queries.
#define CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV 0x4000
#define CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV 0x4001
#include <CL/opencl.hpp>
