#include "mpi/devices.hpp"

#include "mpi/failure.hpp"

namespace clfft::mpi {

std::vector<cl::Device> devices_to_share(cl_platform_id platform, cl_device_type type) {
  std::vector<cl::Platform> platforms{cl::Platform(platform)};
  cl_uint installed = 0;
  if (clGetPlatformIDs(0, nullptr, &installed) != CL_SUCCESS || installed == 0)
    throw Error(CLFFT_DEVICE_NOT_FOUND, "no OpenCL platform is installed");
  if (platform == nullptr) cl::Platform::get(&platforms);

  for (const cl_device_type kind :
       {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_DEFAULT}) {
    if ((type & kind) == 0) continue;
    for (const cl::Platform& candidate : platforms) {
      std::vector<cl::Device> devices;
      candidate.getDevices(kind, &devices);
      if (!devices.empty()) return devices;
    }
  }
  throw Error(CLFFT_DEVICE_NOT_FOUND, "the host has no OpenCL device of type {:#x}", type);
}

}  // namespace clfft::mpi
