#pragma once

// Khronos' C++ handles, set up the same way for the whole library. A failed call throws cl::Error.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
// Apple's headers lack NVIDIA's queries.
#define CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV 0x4000
#define CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV 0x4001
#include <CL/opencl.hpp>

namespace clfft::runtime {

// Another's object, without a reference of ours. Releasing a queue flushes it, which costs NVIDIA's driver half as much
// as a launch.
template <class Wrapper>
class Borrowed {
 public:
  explicit Borrowed(void* object) : wrapper_(static_cast<typename Wrapper::cl_type>(object), false) {}
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { wrapper_() = nullptr; }

  const Wrapper& operator*() const { return wrapper_; }
  const Wrapper* operator->() const { return &wrapper_; }

 private:
  Wrapper wrapper_;
};

}  // namespace clfft::runtime
