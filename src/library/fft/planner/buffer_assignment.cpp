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

#include "fft/planner/framing.hpp"
#include "fft/planner/segment.hpp"
#include "fft/planner/symmetry.hpp"

namespace clfft::fft {
namespace {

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
      : problem_(problem), segments_(decomposition), axes_(all_axes(problem)), own_(problem, schedule_) {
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
    // one element; for a transform of one pass that cannot work in place; and for a convolution in blocks, which reads
    // some samples twice, where a callback or an early result would notice.
    const auto needs_lockstep = [](const Side& side) { return side.callback && side.callback->local_bytes > 0; };
    const bool in_blocks = problem_.kind == Kind::convolution && has_frames(problem_);
    const bool copies_input = needs_lockstep(problem_.in) ||
                              (in_blocks && (problem_.in.callback || problem_.in_place || problem_.sides_coincide));
    const bool one_pass = segments_.size() == 1 && is_one_pass(segments_.front());
    const bool overwrites = problem_.in_place && one_pass && !blocks_overlay(problem_, first_block(segments_.front()));
    const bool copies_output = needs_lockstep(problem_.out) || (overwrites && !copies_input);
    const Endpoint from = copies_input ? copy_of(input, Buffer::input_copy) : input;
    const Endpoint to = copies_output ? copy_of(output, Buffer::output_copy) : output;

    std::vector<Pass>& passes = schedule_.passes;
    const auto copy = [&](const Endpoint& source, const Endpoint& target, bool lockstep) {
      passes.emplace_back(copy_pass(source.array, target.array, source.extents())).sweeps.front().lockstep = lockstep;
    };
    if (copies_input) copy(input, from, needs_lockstep(problem_.in));
    append(passes, around_frames(problem_, own_, from, to, one_pass,
                                 [&](const Endpoint& a, const Endpoint& b) { return transform(a, b); }));
    if (copies_output) copy(to, output, needs_lockstep(problem_.out));
    return std::move(schedule_);
  }

 private:
  std::vector<Pass> transform(const Endpoint& from, const Endpoint& to) {
    if (problem_.kind == Kind::real_backward) return transposed(forward(to, from));
    if (problem_.kind != Kind::convolution) return forward(from, to);

    // The filter's spectrum is kept as the last segment's work array would hold it, so nothing is reordered for it.
    const std::vector<AxisPlan> plans = axis_plans(problem_, segments_.back());
    std::vector<Count> extents(axes_.size());  // one spectrum serves the batch axes that have no bank
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
      if (axes_[axis].filter_stride != 0) extents[axis] = plans[axis].work_extent;
    Endpoint spectrum{own_.packed(Buffer::spectrum, Layout::interleaved, extents), {}};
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
      between =
          frequency.writable && safe ? as_workspace(frequency.array) : own_.packed(Buffer::between, layout, extents_);
    }
    std::vector<Pass> passes;
    for (const Segment& segment : segments_) {
      const bool first = &segment == &segments_.front(), last = &segment == &segments_.back();
      SegmentArrays arrays{first ? time.array : between, {}, last ? frequency.array : between, time.windows, {}, false};
      if (last) arrays.frequency_windows = frequency.windows;
      arrays.raw_target = arrays.target.buffer == Buffer::spectrum;
      if (segment.sweeps.size() > 1) arrays.work = work_array(segment, arrays, !first, !last || frequency.writable);
      std::vector<Pass> more = segment_passes(problem_, segment, arrays);
      if (segment.fused) more.front().block_size = own_.local_size();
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
    if (segment.fused) return own_.packed(Buffer::local, Layout::planar, extents);
    // Intermediate results outgrow both arrays if they are padded, hold more than half a spectrum, or are complex
    // numbers between reals.
    const auto grows = [](const AxisPlan& plan) { return plan.bluestein || (plan.real && plan.is_split()); };
    const bool fits = problem_.kind != Kind::trigonometric && std::ranges::none_of(plans, grows);
    if (fits && target_writable && is_safe(arrays.source, arrays.target, segment)) return as_workspace(arrays.target);
    if (fits && source_writable && is_safe(arrays.source, arrays.source, segment)) return arrays.source;
    Array work = own_.packed(Buffer::work, Layout::interleaved, extents);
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

  [[nodiscard]] bool holds_whole_spectrum(const std::vector<Window>& windows) const {
    return std::ranges::equal(windows, extents_,
                              [](const Window& window, Count extent) { return window == Window{0, extent}; });
  }

  // One of the caller's two sides. The input of an out-of-place transform is never written.
  [[nodiscard]] Endpoint callers(Buffer buffer, const Side& side, Placement Axis::* placement) const {
    Endpoint end{{buffer, stored_layout(side), side.storage, true, {}}, {}};
    for (const Axis& axis : axes_) {
      end.array.strides.push_back((axis.*placement).stride);
      end.windows.push_back((axis.*placement).window);
    }
    if (side.power) end.array.finish = finish_of(problem_, *side.power);
    const bool plain =
        !side.callback && side.storage == Storage::native && !side.power && holds_whole_spectrum(end.windows);
    end.writable = plain && (buffer == Buffer::output || problem_.in_place);
    return end;
  }

  [[nodiscard]] Endpoint filter() const {
    Endpoint end{
        {Buffer::filter, halves_first_axis(problem_) ? Layout::real : Layout::interleaved, Storage::native, false, {}},
        {}};
    for (const Axis& axis : axes_) {
      end.array.strides.push_back(axis.filter_stride);
      end.windows.push_back({0, axis.filter_length});
    }
    return end;
  }

  // Scratch that holds the same elements, packed.
  Endpoint copy_of(const Endpoint& end, Buffer buffer) {
    return {own_.packed(buffer, own_layout(end.array), end.extents()), end.windows, holds_whole_spectrum(end.windows)};
  }

  const Problem& problem_;
  const Decomposition& segments_;
  std::vector<Axis> axes_;
  std::vector<Count> extents_;  // of those, once they are transformed
  bool sides_may_coincide_;
  Schedule schedule_;
  OwnArrays own_;
};

}  // namespace

Schedule assign_buffers(const Problem& problem, const Decomposition& decomposition) {
  return BufferAssigner(problem, decomposition).schedule();
}

}  // namespace clfft::fft
