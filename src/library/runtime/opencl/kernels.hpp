#pragma once

#include "runtime/backend.hpp"
#include "runtime/opencl/device.hpp"

namespace clfft::runtime {

// Calls to the driver are most of a small transform's time, so a kernel remembers the arguments that it has.
class LoadedKernel {
 public:
  explicit LoadedKernel(cl::Kernel kernel) : kernel_(std::move(kernel)) {}

  [[nodiscard]] const cl::Kernel& given(std::span<const Value> values);

 private:
  cl::Kernel kernel_;
  std::vector<std::vector<std::byte>> held_;
};

// As Queue::load(). Each handle is a LoadedKernel.
[[nodiscard]] std::vector<Handle> loaded_kernels(const Program& program, const Device& device,
                                                 const std::string& dump_path);

}  // namespace clfft::runtime
