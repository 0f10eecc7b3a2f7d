#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// A test binary stands between the library and the loader, to see its OpenCL calls and to fail them.
namespace clfft::test {

// What the process has asked of OpenCL so far.
struct Usage {
  std::size_t buffer_bytes = 0;
  int compiles = 0;
  int launches = 0;
  std::int64_t references = 0;  // now held to contexts, queues, buffers, programs, kernels and events
  std::string last_source;
};

[[nodiscard]] Usage usage();

// While it lives, one call fails with CL_OUT_OF_RESOURCES: the one after `spared` others that begin with `name`.
// Calls that only count references are exempt. They need no resources, and nothing could make up for a failed release.
class Fault {
 public:
  explicit Fault(int spared, std::string name = "cl");
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  // The function that failed, or "".
  [[nodiscard]] std::string victim() const;

  // For the spy, which holds its lock.
  [[nodiscard]] bool strikes(const char* function);

 private:
  int spared_;
  std::string name_, victim_;
};

}  // namespace clfft::test
