#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "opencl/opencl.hpp"

namespace clfft::client {

struct Device {
  cl::Device handle;
  std::size_t platform = 0;
  std::size_t index = 0;  // Among all the devices of its platform.

  [[nodiscard]] bool is(cl_device_type type) const { return (handle.getInfo<CL_DEVICE_TYPE>() & type) != 0; }
  [[nodiscard]] std::string name() const { return handle.getInfo<CL_DEVICE_NAME>(); }
  [[nodiscard]] bool has_double() const { return handle.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0; }
  // For work that would meet the lack before the library does.
  void require_double() const;
  // Of an array that may fit one buffer, once it is narrowed to single precision.
  [[nodiscard]] std::size_t most_input_bytes() const { return 2 * handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); }
  // One line: the name, the type and the flags that choose it.
  [[nodiscard]] std::string summary() const;
  // Several indented lines of limits and versions.
  [[nodiscard]] std::string details() const;
};

struct DeviceRequest {
  cl_device_type type = CL_DEVICE_TYPE_ALL;
  std::optional<std::size_t> platform;
  std::optional<std::size_t> device;  // Among the platform's devices of that type.
};

// The best device that meets the request: a GPU before an accelerator before a CPU, then the most compute units times
// clock rate. An index without a platform counts within the first platform that has a device of the type.
[[nodiscard]] Device choose_device(const DeviceRequest& request);

// "all", with the best first, or a list such as "1:0,0:0" of platforms and their devices.
[[nodiscard]] std::vector<Device> choose_devices(const std::string& list);

// Every platform with its devices, for people.
[[nodiscard]] std::string describe_platforms();

// A kernel with its arguments set, to run on at least `count` work-items: it must ignore those past the last.
class Launch {
 public:
  Launch(cl::CommandQueue queue, cl::Kernel kernel, std::size_t count);

  void operator()() const { queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, items_, group_); }

 private:
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::size_t group_;
  std::size_t items_;
};

// A context and an in-order queue on one device.
struct Session {
  explicit Session(Device chosen) : device(std::move(chosen)), context(device.handle), queue(context, device.handle) {}

  // Both throw if the device cannot hold so much in one buffer.
  void require_room(std::size_t bytes) const;
  [[nodiscard]] cl::Buffer allocate(std::size_t bytes) const;

  // A failure carries the compiler's log.
  [[nodiscard]] cl::Program build(const std::string& source) const;

  template <class T>
  void write(const cl::Buffer& buffer, const std::vector<T>& values) const {
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
  }

  template <class T>
  [[nodiscard]] cl::Buffer upload(const std::vector<T>& values) const {
    cl::Buffer buffer = allocate(values.size() * sizeof(T));
    write(buffer, values);
    return buffer;
  }

  template <class T>
  [[nodiscard]] std::vector<T> read(const cl::Buffer& buffer) const {
    std::vector<T> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(T));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
    return values;
  }

  // Sets every bit, which is a NaN in every precision.
  void poison(const cl::Buffer& buffer) const;

  Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

}  // namespace clfft::client
