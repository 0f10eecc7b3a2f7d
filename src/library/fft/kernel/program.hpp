#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fft/schedule.hpp"
#include "runtime/device_info.hpp"

namespace clfft::fft {

// What a kernel's parameter is to be given.
struct Parameter {
  enum class What : std::uint8_t {
    buffer,         // plane `index` of the pass's source or target
    buffer_offset,  // in bytes
    first_offset,   // in elements: where this chunk of the batch begins, for a callback
    userdata,       // number `index`
    real_gain,      // see BoundView
    imaginary_gain,
    constants,
    spectrum,
    items,  // in this chunk
  };
  What what;
  bool target = false;
  int index = 0;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
};

// The OpenCL C of a schedule, and the tables that it reads.
struct Code {
  std::string source;
  std::vector<Signature> signatures;  // one for each pass, and then for each of the filter's
  std::vector<std::byte> constants;
};

[[nodiscard]] Code write_code(const Problem& problem, const Schedule& schedule, const runtime::DeviceInfo& device);

// The callback that an array's elements pass through, or null.
[[nodiscard]] const Callback* callback_of(const Problem& problem, const Array& array);

}  // namespace clfft::fft
