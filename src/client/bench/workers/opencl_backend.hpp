#pragma once

#include "bench/workers/backend.hpp"
#include "opencl/device.hpp"

namespace clfft::client::bench {

[[nodiscard]] inline Device device_of(const Settings& settings) {
  return choose_device({.platform = settings.platform, .device = settings.device});
}

[[nodiscard]] inline cl_mem buffer_of(Memory& memory) { return static_cast<cl_mem>(memory.handle()); }

[[nodiscard]] inline std::vector<cl::Buffer> buffers_of(const std::vector<Array>& arrays) {
  std::vector<cl::Buffer> buffers;
  buffers.reserve(arrays.size());
  for (const Array& array : arrays) buffers.emplace_back(buffer_of(*array), true);
  return buffers;
}

// The part that all OpenCL libraries share.
class OpenclBackend : public Backend {
 public:
  explicit OpenclBackend(const Settings& settings) : session_(device_of(settings)) {}

  Array allocate(std::size_t bytes) override { return std::make_shared<Buffer>(session_, bytes); }
  void finish() override { session_.queue.finish(); }

 protected:
  [[nodiscard]] const Session& session() const { return session_; }

 private:
  class Buffer : public Memory {
   public:
    Buffer(const Session& session, std::size_t bytes) : session_(&session), buffer_(session.allocate(bytes)) {}

    void write(std::size_t offset, std::span<const std::byte> bytes) override {
      session_->queue.enqueueWriteBuffer(buffer_, CL_TRUE, offset, bytes.size(), bytes.data());
    }
    void read(std::size_t offset, std::span<std::byte> bytes) override {
      session_->queue.enqueueReadBuffer(buffer_, CL_TRUE, offset, bytes.size(), bytes.data());
    }
    void copy(std::size_t offset, Memory& source, std::size_t bytes) override {
      session_->queue.enqueueCopyBuffer(cl::Buffer(buffer_of(source), true), buffer_, 0, offset, bytes);
    }
    void poison() override { session_->poison(buffer_); }
    void* handle() override { return buffer_(); }

   private:
    const Session* session_;
    cl::Buffer buffer_;
  };

  Session session_;
};

}  // namespace clfft::client::bench
