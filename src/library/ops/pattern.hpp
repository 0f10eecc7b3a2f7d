#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ops/operator.hpp"

namespace clfft::ops {

// Compressed sparse rows: row r holds the indices from offsets[r] up to offsets[r + 1].
struct Pattern {
  std::vector<cl_ulong> offsets;
  std::vector<cl_uint> indices;

  [[nodiscard]] Count rows() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] Count entries() const { return std::ssize(indices); }
  [[nodiscard]] Count start(Count row) const { return static_cast<Count>(offsets[row]); }
  [[nodiscard]] Count length(Count row) const { return start(row + 1) - start(row); }
  [[nodiscard]] std::span<const cl_uint> row(Count row) const {
    return std::span(indices).subspan(offsets[row], length(row));
  }
};

// What messages call the parts of a pattern.
struct PatternNames {
  std::string_view row, indices;
};

// A copy of the caller's arrays. Refuses offsets that fall and indices from `columns` up, with their position.
[[nodiscard]] Pattern pattern_of(Count rows, Count columns, const cl_ulong* offsets, const cl_uint* indices,
                                 const PatternNames& names);

// A buffer that kernels only read. It has no memory if there are no bytes.
[[nodiscard]] runtime::BufferAt device_copy(const runtime::Device& device, std::span<const std::byte> bytes);

template <class T>
[[nodiscard]] runtime::BufferAt device_copy(const runtime::Device& device, const std::vector<T>& values) {
  return device_copy(device, std::as_bytes(std::span(values)));
}

}  // namespace clfft::ops
