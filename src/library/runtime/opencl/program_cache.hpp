#pragma once

#include <cstddef>
#include <string>

#include "runtime/opencl/device.hpp"

namespace clfft::runtime {

// The built program for a source: from this process, else from the store, else from the compiler, which runs once
// however many threads ask. A source that reaches the compiler is first written to `dump_path`, unless that is empty.
// One that includes files is compiled every time. Throws CLFFT_BUILD_PROGRAM_FAILURE with the compiler's log.
[[nodiscard]] cl::Program built_program(const Device& device, const std::string& source,
                                        const std::string& dump_path = {});

// The same for the CUDA driver: what `convert` makes of the program's binary. Only a compile needs a context.
[[nodiscard]] std::string built_for_cuda(const cl::Device& device, const std::string& source,
                                         const std::string& dump_path,
                                         std::string (&convert)(const std::string& binary, const cl::Device& device));

// The process keeps the programs used most recently. It keeps those of few contexts, because a program holds on to its
// context, which may be hundreds of megabytes that its owner has let go.
inline constexpr std::size_t max_cached_programs = 256;
inline constexpr std::size_t max_cached_contexts = 8;

// Empties the process's cache, or one context's part of it. Programs in use live on.
void forget_programs();
void forget_programs_of(const cl::Context& context);

}  // namespace clfft::runtime
