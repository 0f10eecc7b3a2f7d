#pragma once

#include <vector>

#include "runtime/opencl/bindings.hpp"

namespace clfft::mpi {

// The devices that the ranks of this host share, as clfftMpiChooseDevice() describes them. Never empty.
[[nodiscard]] std::vector<cl::Device> devices_to_share(cl_platform_id platform, cl_device_type type);

}  // namespace clfft::mpi
