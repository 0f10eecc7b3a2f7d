#include "jobs/staging.hpp"

#include <algorithm>
#include <cstring>

namespace clfft::jobs {

Staging::Staging(const cl::Context& context, const cl::Device& device)
    : queue_(context, device),
      pinned_(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, 2 * piece_bytes),
      mapped_(static_cast<std::byte*>(
          queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 2 * piece_bytes))) {}

Staging::~Staging() {
  clEnqueueUnmapMemObject(queue_(), pinned_(), mapped_, 0, nullptr, nullptr);
  clFinish(queue_());
}

void Staging::upload(std::span<const std::byte> from, const cl::Buffer& to) {
  for (std::size_t at = 0; at < from.size(); at += piece_bytes) {
    const std::size_t bytes = std::min(piece_bytes, from.size() - at);
    if (at >= 2 * piece_bytes) transfer_of(at).wait();
    std::memcpy(piece_for(at), &from[at], bytes);
    queue_.enqueueWriteBuffer(to, CL_FALSE, at, bytes, piece_for(at), nullptr, &transfer_of(at));
    queue_.flush();
  }
  queue_.finish();
}

void Staging::download(const cl::Buffer& from, std::span<std::byte> to) {
  const auto bytes_at = [&](std::size_t at) { return std::min(piece_bytes, to.size() - at); };
  const auto fetch = [&](std::size_t at) {
    if (at >= to.size()) return;
    queue_.enqueueReadBuffer(from, CL_FALSE, at, bytes_at(at), piece_for(at), nullptr, &transfer_of(at));
    queue_.flush();
  };
  fetch(0);
  for (std::size_t at = 0; at < to.size(); at += piece_bytes) {
    fetch(at + piece_bytes);
    transfer_of(at).wait();
    std::memcpy(&to[at], piece_for(at), bytes_at(at));
  }
}

}  // namespace clfft::jobs
