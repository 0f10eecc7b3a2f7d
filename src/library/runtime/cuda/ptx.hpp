#pragma once

#include <string>
#include <string_view>

namespace clfft::runtime::cuda {

// The PTX of an OpenCL program, fit for the CUDA driver to load and to launch in one dimension. A chip such as
// "sm_90a" replaces the one that it names. Throws if it relies on something that only OpenCL's driver provides.
[[nodiscard]] std::string ptx_for_cuda(std::string ptx, std::string_view chip = {});

}  // namespace clfft::runtime::cuda
