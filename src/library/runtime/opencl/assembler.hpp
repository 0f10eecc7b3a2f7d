#pragma once

#include <string>

#include "runtime/opencl/bindings.hpp"

// What NVIDIA's driver gives as a program's binary is PTX, which takes it a third of a compile to load. It also accepts
// machine code, at no cost, and the assembler for that is a library among its own files.
namespace clfft::runtime {

// As NVIDIA's tools call it, such as "sm_86".
[[nodiscard]] std::string chip_of(const cl::Device& device);

// Empty where the assembler is missing, or refuses the text.
[[nodiscard]] std::string assembled(const std::string& ptx, const cl::Device& device);

}  // namespace clfft::runtime
