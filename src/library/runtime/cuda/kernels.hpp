#pragma once

#include "runtime/cuda/context.hpp"

namespace clfft::runtime::cuda {

// As Queue::load(). NVIDIA's OpenCL compiler makes PTX of each source, unless this process or the store has its code.
[[nodiscard]] std::vector<Handle> loaded_kernels(const Program& program, const CudaContext& context,
                                                 const std::string& dump_path);

}  // namespace clfft::runtime::cuda
