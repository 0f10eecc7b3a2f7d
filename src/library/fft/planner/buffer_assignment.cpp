// Reduces a decomposition to passes over arrays. The forward transform is this chain:
//
//   time side -> segment -> between -> segment -> frequency side
//                 |   ^                 |   ^
//                 work                  work        (between the sweeps of one segment)
//
// `between` and `work` are one of the caller's buffers where that is safe, and scratch otherwise. A real backward
// transform is the chain transposed, and a convolution is two chains back to back.
#include "fft/planner/buffer_assignment.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "fft/planner/segment.hpp"
#include "fft/planner/symmetry.hpp"

namespace clfft::fft {
namespace {

// Where a forward chain of segments begins or ends.
struct Endpoint {
  Array array;
  std::vector<Window> windows;  // what it stores of each axis
  bool writable = false;        // may hold intermediate results
};

// How the array that a pass writes lies on the one that it reads.
enum class Overlap : std::uint8_t { none, blockwise, unknown };

// Whether the pass is safe. Its work-groups run in any order, and each reads all its input before it writes. The first
// sweep of a split axis reorders: it writes to the places that other work-groups read.
constexpr std::array<std::array<bool, 2>, 3> safe_passes{{
    // keeps the order, reorders
    {true, true},    // none: they are different memory
    {true, false},   // blockwise: the output of each block of whole axes lies on that block's input, and on no other
    {false, false},  // unknown
}};

// The same memory, without the callback, direction and scale that apply only to the transform's input and result.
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
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) extents_.push_back(spectrum_extent(problem, axis));
    // Programs pass one buffer as both sides of an out-of-place complex transform.
    sides_may_coincide_ =
        problem.in_place || (problem.kind == Kind::complex && problem.in.layout == problem.out.layout &&
                             span(problem, &Axis::in, 1) == span(problem, &Axis::out, 1));
  }

  Schedule schedule() && {
    const Endpoint input = callers(Buffer::input, problem_.in, &Axis::in);
    const Endpoint output = callers(Buffer::output, problem_.out, &Axis::out);
    // A pass that only copies is added for a callback with local memory, whose barriers need every work-item to handle
    // one element; and for a transform of one pass that cannot work in place.
    const auto needs_lockstep = [](const Side& side) { return side.callback && side.callback->local_bytes > 0; };
    const bool copies_input = needs_lockstep(problem_.in);
    const bool one_pass = segments_.size() == 1 && is_one_pass(segments_.front());
    const bool overwrites = problem_.in_place && one_pass && !blocks_overlay(problem_, first_block(segments_.front()));
    const bool copies_output = needs_lockstep(problem_.out) || (overwrites && !copies_input);
    const Endpoint from = copies_input ? copy_of(input, Buffer::input_copy) : input;
    const Endpoint to = copies_output ? copy_of(output, Buffer::output_copy) : output;

    if (copies_input) schedule_.passes.push_back(copy(input, from, true));
    append(schedule_.passes, transform(from, to));
    if (copies_output) schedule_.passes.push_back(copy(to, output, needs_lockstep(problem_.out)));
    return std::move(schedule_);
  }

 private:
  std::vector<Pass> transform(const Endpoint& from, const Endpoint& to) {
    if (problem_.kind == Kind::real_backward) return transposed(forward(to, from));
    if (problem_.kind != Kind::convolution) return forward(from, to);

    // The filter's spectrum is kept as the last segment's work array would hold it, so nothing is reordered for it.
    const std::vector<AxisPlan> plans = axis_plans(problem_, segments_.back());
    std::vector<Count> extents(axes_.size());  // one spectrum serves the whole batch
    for (std::size_t axis = 0; axis < problem_.axes.size(); ++axis) extents[axis] = plans[axis].work_extent;
    Endpoint spectrum{packed(Buffer::spectrum, Layout::interleaved, extents), {}};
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
      // A first segment of several passes has read all its input before it writes here.
      const bool safe = !is_one_pass(segments_.front()) || is_safe(time.array, frequency.array, segments_.front());
      const Layout layout = problem_.kind == Kind::trigonometric ? Layout::real : Layout::interleaved;
      between = frequency.writable && safe ? as_workspace(frequency.array) : packed(Buffer::between, layout, extents_);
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

  // The first of these that can serve: local memory, the segment's target, its source, scratch.
  Array work_array(const Segment& segment, const SegmentArrays& arrays, bool source_writable, bool target_writable) {
    const std::vector<AxisPlan> plans = axis_plans(problem_, segment);
    std::vector<Count> extents(axes_.size());  // a fused segment's block spans only its own axes
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
      if (!segment.fused || !plans[axis].factors.empty()) extents[axis] = plans[axis].work_extent;
    if (segment.fused) return packed(Buffer::local, Layout::planar, extents);
    // Intermediate results outgrow both arrays if they are padded, hold more than half a spectrum, or are complex
    // numbers between reals.
    const auto grows = [](const AxisPlan& plan) { return plan.bluestein || (plan.real && plan.is_split()); };
    const bool fits = problem_.kind != Kind::trigonometric && std::ranges::none_of(plans, grows);
    if (fits && target_writable && is_safe(arrays.source, arrays.target, segment)) return as_workspace(arrays.target);
    if (fits && source_writable && is_safe(arrays.source, arrays.source, segment)) return arrays.source;
    Array work = packed(Buffer::work, Layout::interleaved, extents);
    schedule_.output_can_be_work = fits && target_writable && segments_.size() == 1 && !problem_.in_place &&
                                   arrays.target.buffer == Buffer::output && arrays.target.layout == work.layout &&
                                   arrays.target.strides == work.strides;
    return work;
  }

  [[nodiscard]] Overlap overlap(const Array& source, const Array& target, const Segment& segment) const {
    if (source.buffer == target.buffer) return Overlap::blockwise;
    if (!is_side(source.buffer) || !is_side(target.buffer) || !sides_may_coincide_) return Overlap::none;
    // A callback may address any part of its buffer.
    if (problem_.in_place && (problem_.in.callback || problem_.out.callback)) return Overlap::unknown;
    return blocks_overlay(problem_, first_block(segment)) ? Overlap::blockwise : Overlap::unknown;
  }

  // Whether a segment's first pass may write one array while it reads the other.
  [[nodiscard]] bool is_safe(const Array& source, const Array& target, const Segment& segment) const {
    const bool reorders =
        !is_one_pass(segment) && std::ranges::any_of(axis_plans(problem_, segment), &AxisPlan::is_split);
    return safe_passes[static_cast<std::size_t>(overlap(source, target, segment))][reorders ? 1 : 0];
  }

  [[nodiscard]] static bool is_one_pass(const Segment& segment) { return segment.fused || segment.sweeps.size() == 1; }

  // The axes that a work-group of the segment's first pass holds whole.
  [[nodiscard]] std::vector<bool> first_block(const Segment& segment) const {
    std::vector<bool> inner(axes_.size());
    for (std::size_t i = 0; i < (segment.fused ? segment.sweeps.size() : 1); ++i)
      for (const Factor& factor : segment.sweeps[i]) inner[factor.axis] = true;
    return inner;
  }

  // An array of the plan's own, with batch items outermost. It does not extend along axes with an extent of 0.
  Array packed(Buffer buffer, Layout layout, const std::vector<Count>& extents) {
    Array array{buffer, layout, false, false, std::vector<Count>(axes_.size())};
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
      bytes = std::max(bytes, size * scalar_bytes(problem_.precision) * (layout == Layout::real ? 1 : 2));
    }
    return array;
  }

  [[nodiscard]] bool holds_whole_spectrum(const std::vector<Window>& windows) const {
    return std::ranges::equal(windows, extents_, {}, &Window::count);
  }

  // One of the caller's two sides. The input of an out-of-place transform is never written.
  [[nodiscard]] Endpoint callers(Buffer buffer, const Side& side, Placement Axis::* placement) const {
    Endpoint end{{buffer, side.layout, side.half, true, {}}, {}};
    for (const Axis& axis : axes_) {
      end.array.strides.push_back((axis.*placement).stride);
      end.windows.push_back((axis.*placement).window);
    }
    const bool plain = !side.callback && !side.half && holds_whole_spectrum(end.windows);
    end.writable = plain && (buffer == Buffer::output || problem_.in_place);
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

  // Scratch that holds the same elements, packed.
  Endpoint copy_of(const Endpoint& end, Buffer buffer) {
    std::vector<Count> extents(axes_.size());
    std::ranges::transform(end.windows, extents.begin(), &Window::count);
    const Layout layout = end.array.layout == Layout::real ? Layout::real : Layout::interleaved;
    return {packed(buffer, layout, extents), end.windows, holds_whole_spectrum(end.windows)};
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
  std::vector<Count> extents_;             // of those, once they are transformed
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
