#pragma once

#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>

namespace clfft::client {

// Bytes in memory, for a library that reads and writes through callbacks. It is either read or written.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes = {}) : bytes_(bytes) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() = default;

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }

  std::size_t read(void* to, std::size_t count) {
    if (offset_ > bytes_.size()) return 0;
    const std::size_t done = bytes_.copy(static_cast<char*>(to), count, offset_);
    offset_ += done;
    return done;
  }

  std::size_t write(const void* from, std::size_t count) {
    if (written_.size() < offset_) written_.resize(offset_);
    bytes_ = written_.replace(offset_, count, static_cast<const char*>(from), count);
    offset_ += count;
    return count;
  }

  // As fseek does. A negative offset comes as a large one, and wraps around.
  std::size_t seek(std::size_t offset, int origin) {
    if (origin != SEEK_SET) offset += origin == SEEK_CUR ? offset_ : bytes_.size();
    return offset_ = offset;
  }

 private:
  std::string_view bytes_;
  std::string written_;
  std::size_t offset_ = 0;
};

}  // namespace clfft::client
