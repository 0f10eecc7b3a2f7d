#pragma once

#include "bench/workers/backend.hpp"
#include "opencl/session.hpp"

namespace clfft::client::bench {

[[nodiscard]] inline Device device_of(const Settings& settings) {
  return choose_device({.platform = settings.platform, .device = settings.device});
}

[[nodiscard]] inline cl_mem buffer_of(Memory& memory) { return static_cast<cl_mem>(memory.handle()); }

// They share the arrays' memory, without knowing its size.
[[nodiscard]] inline std::vector<Buffer> buffers_of(const std::vector<Array>& arrays) {
  std::vector<Buffer> buffers;
  buffers.reserve(arrays.size());
  for (const Array& array : arrays) buffers.push_back({{array, array->handle()}});
  return buffers;
}

// The part that all libraries share which take OpenCL's handles.
class OpenclBackend : public Backend {
 public:
  explicit OpenclBackend(const Settings& settings) : session_(device_of(settings)) {}
  explicit OpenclBackend(const Device& device) : session_(device) {}

  Array allocate(std::size_t bytes) override { return std::make_shared<SessionMemory>(session_, bytes); }
  void finish() override { session_.finish(); }

 protected:
  [[nodiscard]] const Session& session() const { return session_; }

 private:
  class SessionMemory : public Memory {
   public:
    SessionMemory(const Session& session, std::size_t bytes) : session_(&session), buffer_(session.allocate(bytes)) {}

    void write(std::size_t offset, std::span<const std::byte> bytes) override {
      session_->driver->write(buffer_(), offset, bytes);
    }
    void read(std::size_t offset, std::span<std::byte> bytes) override {
      session_->driver->read(buffer_(), offset, bytes);
    }
    void copy(std::size_t offset, Memory& source, std::size_t bytes) override {
      session_->driver->copy(buffer_(), offset, buffer_of(source), bytes);
    }
    void poison() override { session_->poison(buffer_); }
    void* handle() override { return buffer_(); }

   private:
    const Session* session_;
    Buffer buffer_;
  };

  Session session_;
};

}  // namespace clfft::client::bench
