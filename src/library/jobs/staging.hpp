#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "runtime/opencl/bindings.hpp"

namespace clfft::jobs {

// Carries the caller's memory to and from a device through two pieces of pinned memory: the host copies one while the
// other is on its way. The device never sees the caller's memory, so nothing is written there after a failure.
class Staging {
 public:
  Staging(const cl::Context& context, const cl::Device& device);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  // Both return when the data has arrived.
  void upload(std::span<const std::byte> from, const cl::Buffer& to);
  void download(const cl::Buffer& from, std::span<std::byte> to);

 private:
  // Long enough to hide the latency of a transfer, and short enough to stay in the host's cache.
  static constexpr std::size_t piece_bytes = std::size_t{4} << 20U;

  [[nodiscard]] std::byte* piece_for(std::size_t offset) const { return mapped_ + offset % (2 * piece_bytes); }
  [[nodiscard]] cl::Event& transfer_of(std::size_t offset) { return transfers_.at(offset / piece_bytes % 2); }

  cl::CommandQueue queue_;
  cl::Buffer pinned_;
  std::byte* mapped_;
  std::array<cl::Event, 2> transfers_;
};

}  // namespace clfft::jobs
