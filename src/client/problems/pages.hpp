#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "problems/noise.hpp"
#include "system/parallel.hpp"

namespace clfft::client {

// Messages of one length, end to end.
struct Pages {
  std::size_t count = 1;
  std::vector<std::byte> bytes;

  [[nodiscard]] std::size_t page_bytes() const { return bytes.size() / count; }
  [[nodiscard]] std::span<const std::byte> operator[](std::size_t page) const {
    return std::span(bytes).subspan(page * page_bytes(), page_bytes());
  }
};

[[nodiscard]] inline Pages random_pages(std::size_t count, std::size_t page_bytes) {
  Pages pages{count, std::vector<std::byte>(count * page_bytes)};
  in_parallel(pages.bytes.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      pages.bytes[i] = static_cast<std::byte>(static_cast<std::uint32_t>(128 * (noise_at(i) + 1)));
  });
  return pages;
}

}  // namespace clfft::client
