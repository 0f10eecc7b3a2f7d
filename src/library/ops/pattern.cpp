#include "ops/pattern.hpp"

#include <algorithm>
#include <functional>

#include "runtime/error.hpp"
#include "runtime/pointers.hpp"

namespace clfft::ops {

using runtime::Error;

Pattern pattern_of(Count rows, Count columns, const cl_ulong* offsets, const cl_uint* indices,
                   const PatternNames& names) {
  // Kernels count pieces of 16 entries or more in a uint.
  constexpr cl_ulong most_entries = cl_ulong{1} << 35;
  const auto starts = runtime::array_at(offsets, rows + 1, "the offsets");
  if (starts[0] != 0) throw Error(CLFFT_INVALID_ARG_VALUE, "offsets[0] is {}, and must be 0", starts[0]);
  if (const auto fall = std::ranges::adjacent_find(starts, std::greater{}); fall != starts.end())
    throw Error(CLFFT_INVALID_ARG_VALUE, "offsets[{}] is {}, and must not be less than the {} before it",
                fall + 1 - starts.begin(), fall[1], fall[0]);
  if (starts.back() > most_entries)
    throw Error(CLFFT_INVALID_ARG_VALUE, "offsets[{}] is {}, and must be at most {}", rows, starts.back(),
                most_entries);

  std::span<const cl_uint> all;
  if (starts.back() > 0) all = runtime::array_at(indices, starts.back(), fmt::format("the {}", names.indices));
  if (const auto stray = std::ranges::find_if(all, [&](cl_uint index) { return index >= columns; });
      stray != all.end()) {
    const auto position = static_cast<cl_ulong>(stray - all.begin());
    throw Error(CLFFT_INVALID_ARG_VALUE, "{}[{}], of {} {}, is {}, and must be less than {}", names.indices, position,
                names.row, std::ranges::upper_bound(starts, position) - starts.begin() - 1, *stray, columns);
  }
  return {{starts.begin(), starts.end()}, {all.begin(), all.end()}};
}

runtime::BufferAt device_copy(const runtime::Device& device, std::span<const std::byte> bytes) {
  if (bytes.empty()) return {};
  if (std::ssize(bytes) > device.info.max_buffer_bytes)
    throw Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                "the plan needs a table of {} bytes, and the device's largest buffer holds {}", bytes.size(),
                device.info.max_buffer_bytes);
  return {cl::Buffer(device.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                     const_cast<std::byte*>(bytes.data()))};
}

}  // namespace clfft::ops
