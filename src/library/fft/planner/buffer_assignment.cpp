#include "fft/planner/buffer_assignment.hpp"

#include <algorithm>
#include <numeric>

#include "fft/planner/segment.hpp"
#include "fft/planner/symmetry.hpp"

namespace clfft::fft {
namespace {

// Where a forward chain of segments begins or ends.
struct Endpoint {
  Array array;
  std::vector<Window> windows;
  bool writable = false;  // may hold intermediate results
};

Array as_workspace(Array array) {
  array.boundary = false;
  return array;
}

void append(std::vector<Pass>& passes, const std::vector<Pass>& more) {
  passes.insert(passes.end(), more.begin(), more.end());
}

class BufferAssigner {
 public:
  BufferAssigner(const Problem& problem, const Decomposition& decomposition)
      : problem_(problem), segments_(decomposition), axes_(all_axes(problem)), memory_order_(axes_.size() - 1) {
    // The plan's own arrays follow the order in memory of the side that holds the spectrum.
    const auto side = problem.kind == Kind::real_backward || problem.kind == Kind::convolution ? &Axis::in : &Axis::out;
    std::iota(memory_order_.begin(), memory_order_.end(), 0);
    std::ranges::stable_sort(memory_order_, {}, [&](std::size_t a) { return (axes_[a].*side).stride; });
    // Programs pass one buffer as both sides of an out-of-place complex transform.
    sides_may_coincide_ =
        problem.in_place || (problem.kind == Kind::complex && problem.in.layout == problem.out.layout &&
                             span(problem, &Axis::in, 1) == span(problem, &Axis::out, 1));
  }

  Schedule schedule() && {
    const Endpoint input = callers(Buffer::input, problem_.in, &Axis::in);
    const Endpoint output = callers(Buffer::output, problem_.out, &Axis::out);
    const auto needs_lockstep = [](const Side& side) { return side.callback && side.callback->local_bytes > 0; };
    const bool copy_in = needs_lockstep(problem_.in);
    const bool one_pass = segments_.size() == 1 && is_one_pass(segments_.front());
    const bool copy_out = needs_lockstep(problem_.out) || (problem_.in_place && one_pass && !copy_in &&
                                                           !blocks_overlay(problem_, first_block(segments_.front())));
    const Endpoint from = copy_in ? copy_of(input, Buffer::input_copy) : input;
    const Endpoint to = copy_out ? copy_of(output, Buffer::output_copy) : output;

    if (copy_in) schedule_.passes.push_back(copy(input, from, true));
    append(schedule_.passes, transform(from, to));
    if (copy_out) schedule_.passes.push_back(copy(to, output, needs_lockstep(problem_.out)));
    return std::move(schedule_);
  }

 private:
  std::vector<Pass> transform(const Endpoint& from, const Endpoint& to) {
    if (problem_.kind == Kind::real_backward) return transposed(forward(to, from));
    if (problem_.kind != Kind::convolution) return forward(from, to);

    Endpoint spectrum{
        packed(Buffer::spectrum, Layout::interleaved, work_extents(segments_.back(), problem_.axes.size())), {}};
    std::vector<Pass> there = forward(from, spectrum);
    const Operation product{ApplyFilter{there.back().sweeps.back().writer.strides()}, {}};
    std::vector<Pass> passes = mirrored(std::move(there), product, forward(to, spectrum));
    spectrum.array.boundary = true;
    schedule_.filter_passes = forward(filter(), spectrum);
    return passes;
  }

  std::vector<Pass> forward(const Endpoint& time, const Endpoint& frequency) {
    Array between;
    if (segments_.size() > 1) {
      const bool safe = !is_one_pass(segments_.front()) || is_safe(time.array, frequency.array, segments_.front());
      std::vector<Count> extents(axes_.size());
      for (std::size_t axis = 0; axis < axes_.size(); ++axis) extents[axis] = spectrum_extent(problem_, axis);
      between = frequency.writable && safe
                    ? as_workspace(frequency.array)
                    : packed(Buffer::between, problem_.kind == Kind::trigonometric ? Layout::real : Layout::interleaved,
                             extents);
    }
    std::vector<Pass> passes;
    for (const Segment& segment : segments_) {
      const bool first = &segment == &segments_.front(), last = &segment == &segments_.back();
      SegmentArrays arrays{first ? time.array : between, {}, last ? frequency.array : between, time.windows, {}, false};
      if (last) arrays.frequency_windows = frequency.windows;
      arrays.raw_target = arrays.target.buffer == Buffer::spectrum;
      if (segment.sweeps.size() > 1) arrays.work = work_array(segment, arrays, !first, !last || frequency.writable);
      std::vector<Pass> more = segment_passes(problem_, segment, arrays);
      if (segment.fused) more.front().block_size = local_size_;
      append(passes, more);
    }
    return passes;
  }

  Array work_array(const Segment& segment, const SegmentArrays& arrays, bool source_writable, bool target_writable) {
    std::vector<Count> extents = work_extents(segment, axes_.size());
    const std::vector<AxisPlan> plans = axis_plans(problem_, segment);
    if (segment.fused) {
      for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        if (plans[axis].factors.empty()) extents[axis] = 0;
      return packed(Buffer::local, Layout::planar, extents);
    }
    bool same_shape = problem_.kind != Kind::trigonometric;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
      same_shape = same_shape && !plans[axis].bluestein && !(plans[axis].real && plans[axis].is_split());
    if (same_shape && target_writable && is_safe(arrays.source, arrays.target, segment))
      return as_workspace(arrays.target);
    if (same_shape && source_writable && is_safe(arrays.source, arrays.source, segment)) return arrays.source;
    return packed(Buffer::work, Layout::interleaved, extents);
  }

  // Whether a segment's first pass may write one array while it reads the other.
  [[nodiscard]] bool is_safe(const Array& source, const Array& target, const Segment& segment) const {
    const bool reorders = !segment.fused && std::ranges::any_of(axis_plans(problem_, segment), &AxisPlan::is_split);
    if (source.buffer == target.buffer) return !reorders;
    const bool both_callers = source.buffer <= Buffer::output && target.buffer <= Buffer::output;
    if (!both_callers || !sides_may_coincide_) return true;
    const bool roams = problem_.in_place && (problem_.in.callback || problem_.out.callback);  // over its whole buffer
    return !reorders && !roams && blocks_overlay(problem_, first_block(segment));
  }

  [[nodiscard]] static bool is_one_pass(const Segment& segment) { return segment.fused || segment.sweeps.size() == 1; }

  // The axes that a work-group of the segment's first pass holds whole.
  [[nodiscard]] std::vector<bool> first_block(const Segment& segment) const {
    std::vector<bool> inner(axes_.size());
    for (std::size_t i = 0; i < (segment.fused ? segment.sweeps.size() : 1); ++i)
      for (const Factor& factor : segment.sweeps[i]) inner[factor.axis] = true;
    return inner;
  }

  // Of the first `count` axes, and 0 for the others.
  [[nodiscard]] std::vector<Count> work_extents(const Segment& segment, std::size_t count) const {
    const std::vector<AxisPlan> plans = axis_plans(problem_, segment);
    std::vector<Count> extents(axes_.size());
    for (std::size_t axis = 0; axis < count; ++axis) extents[axis] = plans[axis].work_extent;
    return extents;
  }

  // An array of the plan's own, with batch items outermost. It does not extend along axes with an extent of 0.
  Array packed(Buffer buffer, Layout layout, const std::vector<Count>& extents) {
    Array array{buffer, layout, false, false, std::vector<Count>(axes_.size())};
    Count size = 1;
    for (const std::size_t axis : memory_order_) {
      if (extents[axis] == 0) continue;
      // Rows that are a large power of two apart would share their places in the cache.
      if (buffer == Buffer::local && size % 64 == 0) size += 16;
      array.strides[axis] = std::exchange(size, size * extents[axis]);
    }
    if (extents.back() != 0) array.strides.back() = size;
    if (buffer == Buffer::local) {
      local_size_ = size;
    } else {
      Count& bytes = schedule_.item_bytes[static_cast<std::size_t>(buffer)];
      bytes = std::max(bytes, size * scalar_bytes(problem_.precision) * (layout == Layout::real ? 1 : 2));
    }
    return array;
  }

  [[nodiscard]] Endpoint callers(Buffer buffer, const Side& side, Placement Axis::* placement) const {
    Endpoint end{{buffer, side.layout, side.half, true, {}}, {}, !side.callback && !side.half};
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      end.array.strides.push_back((axes_[axis].*placement).stride);
      end.windows.push_back((axes_[axis].*placement).window);
      end.writable = end.writable && end.windows.back().count == spectrum_extent(problem_, axis);
    }
    end.writable = end.writable && (buffer == Buffer::output || problem_.in_place);
    return end;
  }

  [[nodiscard]] Endpoint filter() const {
    Endpoint end{{Buffer::filter, halves_first_axis(problem_) ? Layout::real : Layout::interleaved, false, false, {}},
                 {}};
    for (const Axis& axis : axes_) {
      end.array.strides.push_back(axis.filter_stride);
      end.windows.push_back({0, axis.filter_length});
    }
    return end;
  }

  Endpoint copy_of(const Endpoint& end, Buffer buffer) {
    std::vector<Count> extents;
    bool whole = true;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      extents.push_back(end.windows[axis].count);
      whole = whole && extents.back() == spectrum_extent(problem_, axis);
    }
    return {packed(buffer, end.array.layout == Layout::real ? Layout::real : Layout::interleaved, extents), end.windows,
            whole};
  }

  [[nodiscard]] Pass copy(const Endpoint& from, const Endpoint& to, bool lockstep) const {
    Sweep sweep;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      sweep.dims.push_back(axis + 1 == axes_.size() ? Dim{1, true} : Dim{from.windows[axis].count});
      sweep.reader.coordinates.emplace_back(axes_.size())[axis] = 1;
    }
    sweep.writer = sweep.reader;
    sweep.reader.array = from.array;
    sweep.writer.array = to.array;
    sweep.lockstep = lockstep;
    return {{sweep}};
  }

  const Problem& problem_;
  const Decomposition& segments_;
  std::vector<Axis> axes_;
  std::vector<std::size_t> memory_order_;  // of all axes but the batch count, fastest first
  bool sides_may_coincide_;
  Count local_size_ = 0;  // of the latest local array
  Schedule schedule_;
};

}  // namespace

Schedule assign_buffers(const Problem& problem, const Decomposition& decomposition) {
  return BufferAssigner(problem, decomposition).schedule();
}

}  // namespace clfft::fft
