#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fft/kernel/parameters.hpp"
#include "fft/schedule.hpp"
#include "runtime/device_info.hpp"

namespace clfft::fft {

// The OpenCL C of a schedule, and the tables that it reads.
struct Code {
  std::string source;
  std::vector<Signature> signatures;  // one for each launch, and then for each of the filter's passes
  std::vector<std::byte> constants;
};

[[nodiscard]] Code write_code(const Problem& problem, const Schedule& schedule, const runtime::DeviceInfo& device);

}  // namespace clfft::fft
