#include "ops/spmv/row_tiles.hpp"

#include <algorithm>

#include "ops/sizes.hpp"

namespace clfft::ops {

RowTiles::RowTiles(const Pattern& pattern, Count capacity) : ends(pattern.rows()) {
  const auto add_tile = [&](Count first_entry, Count first_result, Count entries, Count rows) {
    tiles.push_back({static_cast<std::uint64_t>(first_entry), static_cast<std::uint32_t>(first_result),
                     static_cast<std::uint16_t>(entries), static_cast<std::uint16_t>(rows)});
  };
  for (Count row = 0; row < pattern.rows();) {
    const Count first_row = row, start = pattern.start(row);
    if (const Count length = pattern.length(row); length > capacity) {
      const std::uint32_t first_piece = pieces;
      const Count each = even_part(length, capacity);
      for (Count done = 0; done < length; done += each)
        add_tile(start + done, pieces++, std::min(each, length - done), 0);
      long_rows.push_back({static_cast<std::uint32_t>(row++), first_piece, pieces - first_piece});
      continue;
    }
    const Count end_row = std::min(pattern.rows(), row + capacity);
    for (; row < end_row && pattern.start(row + 1) - start <= capacity; ++row)
      ends[row] = static_cast<std::uint16_t>(pattern.start(row + 1) - start);
    add_tile(start, first_row, pattern.start(row) - start, row - first_row);
  }
}

}  // namespace clfft::ops
