#include "fft/planner/endpoint.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace clfft::fft {

std::vector<Count> Endpoint::extents() const {
  std::vector<Count> counts(windows.size());
  std::ranges::transform(windows, counts.begin(), &Window::count);
  return counts;
}

// The plan's own arrays follow the order in memory of the side that holds the spectrum, and keep each frame together.
OwnArrays::OwnArrays(const Problem& problem, Schedule& schedule) : precision_(problem.precision), schedule_(schedule) {
  const std::vector<Axis> axes = all_axes(problem);
  const auto side = problem.kind == Kind::real_backward || problem.kind == Kind::convolution ? &Axis::in : &Axis::out;
  memory_order_.resize(axes.size() - 1);
  std::iota(memory_order_.begin(), memory_order_.end(), 0);
  if (!has_frames(problem))
    std::ranges::stable_sort(memory_order_, {}, [&](std::size_t a) { return (axes[a].*side).stride; });
}

Array OwnArrays::packed(Buffer buffer, Layout layout, const std::vector<Count>& extents) {
  Array array{buffer, layout, Storage::native, false, std::vector<Count>(extents.size())};
  Count size = 1;
  for (const std::size_t axis : memory_order_) {
    if (extents[axis] == 0) continue;
    // Rows that are a large power of two apart would share their sets in the cache.
    if (buffer == Buffer::local && size % 64 == 0) size += 16;
    array.strides[axis] = std::exchange(size, size * extents[axis]);
  }
  if (extents.back() != 0) array.strides.back() = size;
  if (buffer == Buffer::local) {
    local_size_ = size;
  } else {
    Count& bytes = schedule_.item_bytes[static_cast<std::size_t>(buffer)];
    bytes = std::max(bytes, size * scalar_bytes(precision_) * (layout == Layout::real ? 1 : 2));
  }
  return array;
}

Pass copy_pass(const Array& from, const Array& to, const std::vector<Count>& extents) {
  Sweep sweep;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    sweep.dims.push_back(axis + 1 == extents.size() ? Dim{1, true} : Dim{extents[axis]});
    sweep.reader.coordinates.emplace_back(extents.size())[axis] = 1;
  }
  sweep.writer = sweep.reader;
  sweep.reader.array = from;
  sweep.writer.array = to;
  return {{sweep}};
}

}  // namespace clfft::fft
