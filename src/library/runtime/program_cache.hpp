#pragma once

#include <string>

#include "runtime/device.hpp"

namespace clfft::runtime {

// The built program for a source: from this process, else from the store, else from the compiler, which runs once
// however many threads ask. A source that reaches the compiler is first written to `dump_path`, unless that is empty.
// Throws CLFFT_BUILD_PROGRAM_FAILURE with the compiler's log.
[[nodiscard]] cl::Program built_program(const Device& device, const std::string& source,
                                        const std::string& dump_path = {});

}  // namespace clfft::runtime
