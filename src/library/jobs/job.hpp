#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/opencl/bindings.hpp"

namespace clfft::jobs {

// One device of a queue, as the work that has its turn there sees it.
struct Station {
  std::size_t index;  // among the queue's devices
  cl::Context context;
  cl::CommandQueue queue;
  // The kernels that ran last, which outlast the program cache however many devices there are.
  std::string source;
  cl::Program program;
};

// What a job does on a device.
class Work {
 public:
  virtual ~Work() = default;

  virtual void set_up(Station& station) = 0;
  virtual void enqueue(const Station& station, std::span<const cl::Buffer> buffers) = 0;
};

// The caller's memory behind one buffer.
struct Array {
  std::span<std::byte> bytes;
  bool in = false, out = false;
};

struct Seconds {
  double set_up = 0, upload = 0, execute = 0, download = 0;
};

struct Outcome {
  cl_device_id device = nullptr;  // null if the job was cancelled
  std::exception_ptr failure;
  Seconds seconds;
};

struct Job {
  std::unique_ptr<Work> work;
  std::vector<Array> arrays;
  cl_device_id device = nullptr;
  cl_device_type types = CL_DEVICE_TYPE_ALL;
  std::function<void(Outcome)> report;  // called once, on any thread; it must not throw

  [[nodiscard]] std::uint64_t bytes() const {
    std::uint64_t sum = 0;
    for (const Array& array : arrays) sum += array.bytes.size();
    return sum;
  }
};

}  // namespace clfft::jobs
