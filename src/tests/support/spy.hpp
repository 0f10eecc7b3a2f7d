#pragma once

#include <clFFT.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

// A test binary stands between the library and the loader, to see its OpenCL calls and to fail them.
namespace clfft::test {

// What the process has asked of OpenCL so far.
struct Usage {
  std::size_t buffer_bytes = 0;
  int contexts = 0;
  int compiles = 0;
  int launches = 0;
  std::int64_t references = 0;  // now held to contexts, queues, buffers, programs, kernels and events
  std::string last_source;
};

[[nodiscard]] Usage usage();

// While it lives, one call fails with `status`: the one after `spared` others that begin with `name`.
// Calls that only count references are exempt. They need no resources, and nothing could make up for a failed release.
class Fault {
 public:
  explicit Fault(int spared, std::string name = "cl", cl_int status = CL_OUT_OF_HOST_MEMORY);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  // The function that failed, or "".
  [[nodiscard]] std::string victim() const;

  // For the spy, which holds its lock. Gives the status with which the call is to fail, or else CL_SUCCESS.
  [[nodiscard]] cl_int strikes(const char* function);

 private:
  int spared_;
  std::string name_, victim_;
  cl_int status_;
};

// While it lives, the driver's answers to one query about kernels are changed.
struct Misreport {
  using Change = std::function<std::uint64_t(std::uint64_t)>;

  Misreport(cl_kernel_work_group_info of, Change by);
  Misreport(const Misreport&) = delete;
  Misreport& operator=(const Misreport&) = delete;
  ~Misreport();

  cl_kernel_work_group_info query;
  Change change;
};

}  // namespace clfft::test
