#include "ops/pattern.hpp"

#include <algorithm>
#include <functional>

namespace clfft::ops {

Pattern pattern_of(Count rows, Count columns, const std::uint64_t* offsets, const std::uint32_t* indices,
                   const PatternNames& names, const ArrayReader& reader) {
  // Kernels count pieces of 16 entries or more in a uint.
  constexpr std::uint64_t most_entries = std::uint64_t{1} << 35;
  const auto starts = reader.array_at(offsets, rows + 1, "the offsets");
  if (starts[0] != 0) throw Error(CLFFT_INVALID_ARG_VALUE, "offsets[0] is {}, and must be 0", starts[0]);
  if (const auto fall = std::ranges::adjacent_find(starts, std::greater{}); fall != starts.end())
    throw Error(CLFFT_INVALID_ARG_VALUE, "offsets[{}] is {}, and must not be less than the {} before it",
                fall + 1 - starts.begin(), fall[1], fall[0]);
  if (starts.back() > most_entries)
    throw Error(CLFFT_INVALID_ARG_VALUE, "offsets[{}] is {}, and must be at most {}", rows, starts.back(),
                most_entries);

  std::span<const std::uint32_t> all;
  if (starts.back() > 0) all = reader.array_at(indices, starts.back(), fmt::format("the {}", names.indices));
  Pattern pattern{{starts.begin(), starts.end()}, Unwritten<std::uint32_t>(all.size())};
  const auto is_stray = [&](std::uint32_t index) { return index >= columns; };
  constexpr Count run = 1 << 19;
  std::atomic<bool> has_stray = false;
  share_out(ceil_div(pattern.entries(), run), threads_for(pattern.entries()), [&](Count i) {
    const auto some = all.subspan(i * run, std::min(run, pattern.entries() - i * run));
    if (std::ranges::any_of(some, is_stray)) has_stray = true;
    std::ranges::copy(some, pattern.indices.begin() + i * run);
  });
  if (has_stray) {
    const auto stray = std::ranges::find_if(all, is_stray);
    const auto position = static_cast<std::uint64_t>(stray - all.begin());
    throw Error(CLFFT_INVALID_ARG_VALUE, "{}[{}], of {} {}, is {}, and must be less than {}", names.indices, position,
                names.row, std::ranges::upper_bound(starts, position) - starts.begin() - 1, *stray, columns);
  }
  return pattern;
}

}  // namespace clfft::ops
