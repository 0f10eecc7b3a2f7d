#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ops/host_threads.hpp"
#include "ops/names.hpp"

namespace clfft::ops {

// Compressed sparse rows: row r holds the indices from offsets[r] up to offsets[r + 1].
struct Pattern {
  std::vector<std::uint64_t> offsets;
  Unwritten<std::uint32_t> indices;

  [[nodiscard]] Count rows() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] Count entries() const { return std::ssize(indices); }
  [[nodiscard]] Count start(Count row) const { return static_cast<Count>(offsets[row]); }
  [[nodiscard]] Count length(Count row) const { return start(row + 1) - start(row); }
  [[nodiscard]] std::span<const std::uint32_t> row(Count row) const {
    return std::span(indices).subspan(offsets[row], length(row));
  }
};

// What messages call the parts of a pattern.
struct PatternNames {
  std::string_view row, indices;
};

// A copy of the caller's arrays. Refuses offsets that fall and indices from `columns` up, with their position.
[[nodiscard]] Pattern pattern_of(Count rows, Count columns, const std::uint64_t* offsets, const std::uint32_t* indices,
                                 const PatternNames& names, const ArrayReader& reader);

// A table of what the operator holds, which is not copied on the host.
template <class T, class Allocator>
[[nodiscard]] runtime::Table shared_table(const std::vector<T, Allocator>& values) {
  return {std::ssize(values) * Count{sizeof(T)}, {std::shared_ptr<void>(), values.data()}};
}

}  // namespace clfft::ops
