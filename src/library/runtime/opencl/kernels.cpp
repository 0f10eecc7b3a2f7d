#include "runtime/opencl/kernels.hpp"

#include <algorithm>

#include "runtime/opencl/program_cache.hpp"

namespace clfft::runtime {
namespace {

// Intel's driver refuses too much local memory here, and others only tell how much the kernel has come to take.
cl::Kernel fitting_kernel(const cl::Program& program, const Kernel& wanted, const Device& device) try {
  const cl::Kernel kernel(program, wanted.name.c_str());
  if (!device.info.kernels_understate_group_size)
    check_group_size(wanted, static_cast<Count>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle)));
  const auto taken = static_cast<Count>(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle));
  const Count limit = device.info.local_bytes + device.info.local_reserve;
  if (taken > limit && !device.info.device_understates_local_memory)
    throw TooLarge({CLFFT_OUT_OF_RESOURCES, "the kernel {} takes {} bytes of local memory, and the device has {}",
                    wanted.name, taken, limit},
                   {.local_bytes = taken - limit});
  return kernel;
} catch (const cl::Error& error) {
  if (error.err() != CL_OUT_OF_RESOURCES) throw;
  throw TooLarge({CLFFT_OUT_OF_RESOURCES, "the device has too few resources for the kernel {}", wanted.name}, {});
}

}  // namespace

const cl::Kernel& LoadedKernel::given(std::span<const Value> values) {
  held_.resize(values.size());
  for (cl_uint i = 0; i < values.size(); ++i) {
    const auto [bytes, is_borrowed] = values[i];
    if (!is_borrowed && std::ranges::equal(held_[i], bytes)) continue;
    kernel_.setArg(i, bytes.size(), bytes.data());
    held_[i].assign(bytes.begin(), bytes.end());
  }
  return kernel_;
}

std::vector<Handle> loaded_kernels(const Program& program, const Device& device, const std::string& dump_path) {
  std::vector<cl::Program> built;
  built.reserve(program.sources.size());
  for (const std::string& source : program.sources)
    built.push_back(built_program(device, source, numbered(dump_path, built.size())));
  std::vector<Handle> kernels;
  kernels.reserve(program.kernels.size());
  for (const Kernel& kernel : program.kernels)
    kernels.push_back(std::make_shared<LoadedKernel>(fitting_kernel(built[kernel.source], kernel, device)));
  return kernels;
}

}  // namespace clfft::runtime
