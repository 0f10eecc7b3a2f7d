#pragma once

#include <cstddef>
#include <string>

namespace clfft::test {

// What the process has asked of OpenCL so far. The test binary stands between the library and the loader to see it.
struct Usage {
  std::size_t buffer_bytes = 0;
  int compiles = 0;
  int launches = 0;
  std::string last_source;
};

[[nodiscard]] Usage usage();

}  // namespace clfft::test
