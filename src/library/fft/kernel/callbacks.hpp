#pragma once

#include <string>
#include <vector>

#include "fft/problem.hpp"

// Kernels call adapters of one fixed shape. These are declared before the kernels and defined after the users' text,
// so that none of the users' macros can reach into a kernel.
namespace clfft::fft {

[[nodiscard]] const char* adapter_name(bool post);
[[nodiscard]] const char* offset_type(const Callback& callback);

[[nodiscard]] std::string adapter_declarations(const Problem& problem);
[[nodiscard]] std::string with_callbacks(std::string kernels, const Problem& problem);

}  // namespace clfft::fft
