#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "bench/workers/backend.hpp"

namespace clfft::client::bench {

class HostMemory : public Memory {
 public:
  explicit HostMemory(std::size_t bytes)
      : data_(static_cast<std::byte*>(std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment)), std::free),
        size_(bytes) {
    if (!data_) throw Error("the host cannot allocate {} bytes", bytes);
  }

  void write(std::size_t offset, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, data_.get() + offset);
  }
  void read(std::size_t offset, std::span<std::byte> bytes) override {
    std::copy_n(data_.get() + offset, bytes.size(), bytes.begin());
  }
  void copy(std::size_t offset, Memory& source, std::size_t bytes) override {
    std::memcpy(data_.get() + offset, source.handle(), bytes);
  }
  void poison() override { std::fill_n(data_.get(), size_, std::byte{0xff}); }
  void* handle() override { return data_.get(); }

 private:
  static constexpr std::size_t alignment = 64;  // Of the widest vectors.

  std::unique_ptr<std::byte, void (*)(void*)> data_;
  std::size_t size_;
};

// The part that all libraries on the host share.
class HostBackend : public Backend {
 public:
  Array allocate(std::size_t bytes) override { return std::make_shared<HostMemory>(bytes); }
  void finish() override {}
};

}  // namespace clfft::client::bench
