#pragma once

#include <clFFT.ext.h>

#include <string_view>

#include "mpi/geometry.hpp"
#include "runtime/opencl/bindings.hpp"

// Moves boxes between device memory and the host memory that MPI sees. The copy engine takes strides, so what arrives
// needs no kernel to unpack it.
namespace clfft::mpi {

// NULL for no bytes. `what` names the buffer in the message of a failure.
[[nodiscard]] cl::Buffer allocate(const cl::Context& context, Count bytes, std::string_view what,
                                  cl_mem_flags flags = CL_MEM_READ_WRITE);

// Host memory that the driver can transfer directly, mapped for as long as this lives.
class PinnedMemory {
 public:
  PinnedMemory(cl::CommandQueue queue, Count bytes);
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  ~PinnedMemory();

  [[nodiscard]] void* data() const { return data_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  void* data_ = nullptr;
};

struct DeviceArray {
  clfftBuffer buffer;
  Array array;
};

// Each enqueues one copy, unless it is empty. Both arrays have the same order.
void download(const cl::CommandQueue& queue, const DeviceArray& from, const Array& message, const PinnedMemory& to);
void upload(const cl::CommandQueue& queue, const PinnedMemory& from, const Array& message, const DeviceArray& to);
void copy_box(const cl::CommandQueue& queue, const DeviceArray& from, const Box& box, const DeviceArray& to);

}  // namespace clfft::mpi
