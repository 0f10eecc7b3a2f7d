#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "opencl/device.hpp"

namespace clfft::client {

// Device memory, which is freed with its last copy.
struct Buffer {
  std::shared_ptr<void> memory;
  std::size_t bytes = 0;

  // As the library takes it: an OpenCL buffer, or what stands for a CUDA pointer.
  cl_mem operator()() const { return static_cast<cl_mem>(memory.get()); }
};

// Enqueues a kernel with the arguments that it was made for.
using Launch = std::function<void()>;

// A context and an in-order queue, of OpenCL's or of CUDA's. Reading and writing wait; all else may be queued.
class Driver {
 public:
  virtual ~Driver() = default;

  // As the library takes them.
  [[nodiscard]] virtual cl_context context() const = 0;
  [[nodiscard]] virtual cl_command_queue queue() const = 0;

  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) const = 0;
  virtual void write(cl_mem to, std::size_t offset, std::span<const std::byte> bytes) const = 0;
  virtual void read(cl_mem from, std::size_t offset, std::span<std::byte> bytes) const = 0;
  virtual void copy(cl_mem to, std::size_t offset, cl_mem from, std::size_t bytes) const = 0;
  virtual void fill(cl_mem to, unsigned char byte, std::size_t bytes) const = 0;
  virtual void finish() const = 0;

  // A kernel of OpenCL C whose arguments are the buffers and then `count`. It runs on at least that many work-items,
  // and must ignore those past the last.
  [[nodiscard]] virtual Launch kernel(const std::string& source, const char* name, std::vector<cl_mem> buffers,
                                      cl_ulong count) const = 0;
};

// A failure carries the compiler's log.
[[nodiscard]] cl::Program built(const std::string& source, const cl::Context& context, const cl::Device& device);

// Work on one device, through its driver.
struct Session {
  explicit Session(Device chosen);

  [[nodiscard]] cl_context context() const { return driver->context(); }
  [[nodiscard]] cl_command_queue queue() const { return driver->queue(); }
  void finish() const { driver->finish(); }

  // Both throw if the device cannot hold so much in one buffer.
  void require_room(std::size_t bytes) const;
  [[nodiscard]] Buffer allocate(std::size_t bytes) const;

  template <class T>
  void write(const Buffer& buffer, const std::vector<T>& values) const {
    driver->write(buffer(), 0, std::as_bytes(std::span(values)));
  }

  template <class T>
  [[nodiscard]] Buffer upload(const std::vector<T>& values) const {
    Buffer buffer = allocate(values.size() * sizeof(T));
    write(buffer, values);
    return buffer;
  }

  template <class T>
  [[nodiscard]] std::vector<T> read(const Buffer& buffer) const {
    std::vector<T> values(buffer.bytes / sizeof(T));
    driver->read(buffer(), 0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  // Sets every bit, which is a NaN in every precision.
  void poison(const Buffer& buffer) const { driver->fill(buffer(), 0xff, buffer.bytes); }

  Device device;
  std::shared_ptr<const Driver> driver;
};

}  // namespace clfft::client
