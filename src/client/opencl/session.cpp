#include "opencl/session.hpp"

#include <algorithm>

#include "system/error.hpp"

namespace clfft::client {
namespace {

class OpenclDriver : public Driver {
 public:
  explicit OpenclDriver(const cl::Device& device) : device_(device), context_(device), queue_(context_, device) {}

  [[nodiscard]] cl_context context() const override { return context_(); }
  [[nodiscard]] cl_command_queue queue() const override { return queue_(); }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    const auto buffer = std::make_shared<cl::Buffer>(context_, CL_MEM_READ_WRITE, bytes);
    return {buffer, (*buffer)()};
  }
  void write(cl_mem to, std::size_t offset, std::span<const std::byte> bytes) const override {
    queue_.enqueueWriteBuffer(cl::Buffer(to, true), CL_TRUE, offset, bytes.size(), bytes.data());
  }
  void read(cl_mem from, std::size_t offset, std::span<std::byte> bytes) const override {
    queue_.enqueueReadBuffer(cl::Buffer(from, true), CL_TRUE, offset, bytes.size(), bytes.data());
  }
  void copy(cl_mem to, std::size_t offset, cl_mem from, std::size_t bytes) const override {
    queue_.enqueueCopyBuffer(cl::Buffer(from, true), cl::Buffer(to, true), 0, offset, bytes);
  }
  void fill(cl_mem to, unsigned char byte, std::size_t bytes) const override {
    queue_.enqueueFillBuffer(cl::Buffer(to, true), byte, 0, bytes);
  }
  void finish() const override { queue_.finish(); }

  [[nodiscard]] Launch kernel(const std::string& source, const char* name, std::vector<cl_mem> buffers,
                              cl_ulong count) const override {
    cl::Kernel made(built(source, context_, device_), name);
    cl_uint index = 0;
    for (cl_mem buffer : buffers) made.setArg(index++, cl::Buffer(buffer, true));
    made.setArg(index, count);
    const std::size_t group = std::min<std::size_t>(256, made.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_));
    return [this, made, group, items = (count + group - 1) / group * group] {
      queue_.enqueueNDRangeKernel(made, cl::NullRange, items, group);
    };
  }

 private:
  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
};

}  // namespace

cl::Program built(const std::string& source, const cl::Context& context, const cl::Device& device) {
  cl::Program program(context, source);
  try {
    program.build(device);
  } catch (const cl::BuildError&) {
    throw Error("a kernel does not compile:\n{}", program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  return program;
}

Session::Session(Device chosen)
    : device(std::move(chosen)),
      driver(device.open_cuda != nullptr ? device.open_cuda(device) : std::make_shared<OpenclDriver>(device.handle)) {}

void Session::require_room(std::size_t bytes) const {
  const cl_ulong limit = device.open_cuda != nullptr ? device.handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()
                                                     : device.handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  if (bytes > limit) {
    throw Error("a buffer of {} bytes is needed, and the device allows {} (CLFFT_INVALID_BUFFER_SIZE)", bytes, limit);
  }
}

Buffer Session::allocate(std::size_t bytes) const {
  require_room(bytes);
  return {driver->allocate(bytes), bytes};
}

}  // namespace clfft::client
