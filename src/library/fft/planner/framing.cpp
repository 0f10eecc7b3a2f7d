// Reduces a transform of frames to a plain one between two arrays with more to them. To the sweeps, a signal is a batch
// of frames whose distance is the hop, so they overlap; kernel/array_access.cpp sees to the ends and the window.
//
// Overlap-add and sums over frames add the results of several transforms, and must do so in a fixed order. So each
// column of a tile takes a *run* of consecutive frames, one in each *turn*, and *carries* the unfinished sums in local
// memory. With frames of three hops and runs of four, column 1 computes the hops 4 to 7 of the signal:
//
//   turn    0   1   2   3   4   5
//   frame   2   3   4   5   6   7       the first two only fill the carry, and are also in the run before
//   writes  -   -   4   5   6   7
//
// A run of a sum writes once, at its end. Where a group has several runs, further passes add their sums in a tree.
// A transform of several passes has no carry. It stores all its results, and those further passes do all the adding.
#include "fft/planner/framing.hpp"

#include <algorithm>
#include <bit>

#include "fft/planner/workload.hpp"

namespace clfft::fft {
namespace {

constexpr std::size_t frame_axis = 1;
constexpr Count most_addends = 64;  // of one sum; a longer one would lose accuracy

Count hop_count(const Frames& frames, Count samples) { return ceil_div(samples - frames.start, frames.hop); }

bool adds_overlaps(const Problem& problem) { return problem.out.frames && problem.out.frames->overlaps() > 0; }

class FrameWrapper {
 public:
  FrameWrapper(const Problem& problem, OwnArrays& own) : problem_(problem), own_(own) {}

  // Sees a signal as its frames.
  [[nodiscard]] Endpoint framed(Endpoint signal, const Frames& frames) const {
    Framing& framing = signal.array.framing.emplace(Framing{frames, signal.windows[0].count, {}, {}});
    signal.windows[0] = {frames.first, std::min(frames.length, problem_.axes[0].length)};
    Count stride = signal.array.strides[0] * frames.hop;
    for (std::size_t i = 0; i < frame_axes(problem_); ++i) {
      signal.windows[frame_axis + i].count = problem_.batch_axes[i].length;
      signal.array.strides[frame_axis + i] = std::exchange(stride, stride * group_);
    }
    if (sums_frames(problem_)) framing.group = group_;
    signal.writable = false;
    return signal;
  }

  [[nodiscard]] Endpoint source(const Endpoint& signal, const Frames& frames, std::vector<Pass>& passes) {
    Endpoint source = framed(signal, frames);
    if (frames.removes_mean) {
      Array samples = source.array;
      samples.boundary = false;  // the gains follow the subtraction
      std::vector<Count> extents = source.extents();
      extents[0] = 0;
      extents[frame_axis] = group_;
      const Array means = own_.packed(Buffer::means, own_layout(samples), extents);
      extents[0] = frames.length;
      add_sums(passes, samples, means, 0, extents);
      source.array.framing.value().means = means.strides;
    }
    source.array.weights = frames.window;
    if (const Count length = problem_.axes[0].length; frames.length > length)
      source.array.sum = Sum{ceil_div(frames.length, length), {{0, length, frames.length}}};
    return source;
  }

  // These two give what the transform writes, and the passes that take it from there.
  [[nodiscard]] Endpoint summed(Endpoint sums, Count run_length, std::vector<Pass>& passes) {
    const Count runs = ceil_div(problem_.batch_axes[0].length, run_length);
    const bool paired = problem_.paired_frames > 0;
    const Window stored = sums.windows[0];
    if (paired) sums.windows[0] = {0, problem_.axes[0].length};
    const Count bins = sums.windows[0].count;
    sums.windows[frame_axis].count = runs;
    if (runs > 1 || paired) {
      const Array total = std::exchange(sums.array, own_.packed(Buffer::frames, Layout::real, sums.extents()));
      add_sums(passes, sums.array, total, frame_axis, sums.extents());
    }
    if (paired) fold(passes.back().sweeps.front(), stored);
    if (run_length > 1) sums.array.carry = Carry{bins, 0, run_length - 1, bins};
    return sums;
  }

  [[nodiscard]] Endpoint overlapped(const Endpoint& signal, const Frames& frames, bool carries,
                                    std::vector<Pass>& passes) {
    Endpoint target = framed(signal, frames);
    const Count hop = frames.hop, overlaps = frames.overlaps();
    if (carries || overlaps == 0) {
      target.array.weights = frames.window;
      if (overlaps > 0) target.array.carry = Carry{frames.length - hop, hop, overlaps, hop};
      return target;
    }
    // Sample j of hop q is the sum over r of element j + r hop of frame q - r.
    std::vector<Count> extents = target.extents();
    const Array result = std::exchange(target.array, own_.packed(Buffer::frames, own_layout(target.array), extents));
    Array stored = target.array;
    stored.weights = frames.window;
    stored.sum = Sum{overlaps + 1, {{0, hop, frames.length}, {frame_axis, -1, frames.count}}};
    extents[0] = hop;
    extents[frame_axis] = hop_count(frames, signal.windows[0].count);
    passes.push_back(copy_pass(stored, result, extents));
    return target;
  }

 private:
  // Makes the sweep add bin N - k to bin k, for the bins that are stored. Bin 0 is its own mirror image.
  static void fold(Sweep& sweep, const Window& stored) {
    const Count length = std::exchange(sweep.dims[0].extent, stored.count), zeros = stored.first == 0 ? 1 : 0;
    sweep.reader.stages.emplace_back(
        Remap{0, {{0, stored.count, 1, stored.first}, {0, zeros}, {zeros, stored.count, -1, length - stored.first}}});
  }

  // Sums along one axis, in as many levels as it takes. A level of width w adds the elements that are w apart.
  void add_sums(std::vector<Pass>& passes, Array from, const Array& to, std::size_t axis, std::vector<Count> extents) {
    constexpr Count least_row = 32;  // so that neighbouring work-items read neighbours
    for (bool odd = true;; odd = !odd) {
      const Count count = extents[axis];
      const Count width =
          count <= most_addends ? 1 : round_up(ceil_div(count, most_addends), axis == 0 ? least_row : 1);
      from.sum = Sum{ceil_div(count, width), {{axis, width, count}}};
      extents[axis] = width;
      Array level = width == 1 ? to : own_.packed(odd ? Buffer::sums : Buffer::more_sums, own_layout(from), extents);
      passes.push_back(copy_pass(from, level, extents));
      if (width == 1) return;
      from = std::move(level);
    }
  }

  const Problem& problem_;
  OwnArrays& own_;
  Count group_ = problem_.paired_frames > 0 ? problem_.paired_frames : problem_.batch_axes[0].length;
};

std::size_t frame_dim(const View& view) {
  return std::ranges::max_element(view.coordinates[frame_axis]) - view.coordinates[frame_axis].begin();
}

// What runs are made of: the hops of an overlap-add, or the frames of a sum.
Count run_total(const Problem& problem) {
  return problem.out.frames ? hop_count(*problem.out.frames, problem.axes[0].out.window.count)
                            : problem.batch_axes[0].length;
}

// From now on, the dimension of frames counts runs.
void take_turns(Pass& pass, const Problem& problem) {
  View &reader = pass.sweeps.front().reader, &writer = pass.sweeps.back().writer;
  const Count early = problem.out.frames ? problem.out.frames->overlaps() : 0;
  const std::size_t dim = frame_dim(reader);
  pass.turns = early + problem.run_length;
  for (Sweep& sweep : pass.sweeps) sweep.dims[dim].extent = ceil_div(run_total(problem), problem.run_length);
  for (View* view : {&reader, problem.out.frames ? &writer : &reader}) {
    view->coordinates[frame_axis][dim] = problem.run_length;
    view->first_turn = -early;
  }
  // The first and the last turns of an overlap-add may have no spectrum to read.
  if (problem.out.frames) reader.stages.emplace_back(Remap{frame_axis, {{0, problem.out.frames->count}}});
}

}  // namespace

std::vector<Pass> around_frames(const Problem& problem, OwnArrays& own, Endpoint from, Endpoint to, bool one_pass,
                                const TransformPasses& transform) {
  FrameWrapper wrapper(problem, own);
  std::vector<Pass> passes, after;
  if (problem.in.frames) from = wrapper.source(from, *problem.in.frames, passes);
  if (problem.out.frames) to = wrapper.overlapped(to, *problem.out.frames, one_pass, after);
  if (sums_frames(problem)) to = wrapper.summed(to, one_pass ? problem.run_length : 1, after);
  if (problem.out.power) {
    to.array.detection = Detection{problem.out.power->magnitude, problem.out.layout == Layout::real};
    to.writable = false;
  }
  std::vector<Pass> own_passes = transform(from, to);
  if (View& reader = own_passes.front().sweeps.front().reader; problem.paired_frames > 0)
    reader.pairing = frame_dim(reader);
  std::ranges::move(own_passes, std::back_inserter(passes));
  if (to.array.carry) take_turns(passes.back(), problem);
  std::ranges::move(after, std::back_inserter(passes));
  return passes;
}

Finish finish_of(const Problem& problem, const Power& power) {
  const Axis& axis = problem.axes[0];
  const Window doubled{1 - axis.out.window.first, power.one_sided ? (axis.length - 1) / 2 : 0};
  const int decibels_factor = power.magnitude ? 20 : 10;
  return {doubled, power.decibels ? decibels_factor : 0, power.floor};
}

// Long runs waste less, on the turns that only fill the carry or on partial sums. But there must be enough runs to keep
// the device busy to the end. A GPU's compute unit gets 12 runs of 1024 points, or as many more of shorter ones as
// tiles take columns. Its groups then make whole waves, whether it holds 2, 3, 4 or 6 of them at once.
Count run_length_on(const runtime::DeviceInfo& device, const Problem& problem) {
  if (!adds_overlaps(problem) && !sums_frames(problem)) return 1;
  const Count results = run_total(problem);
  Count all = results * typical_items(problem, device);
  for (std::size_t i = 1; i + 1 < problem.batch_axes.size(); ++i) all *= problem.batch_axes[i].length;

  constexpr Count runs_for_a_core = 64, points_for_a_unit = 12 << 10, waves_of_sums = 2;
  const auto points = static_cast<Count>(
      std::bit_floor(static_cast<std::uint64_t>(ceil_div(problem.axes[0].length, halves_first_axis(problem) ? 2 : 1))));
  const Count runs_for_a_unit =
      device.is_cpu ? runs_for_a_core
                    : std::max<Count>(points_for_a_unit / points, 4) * (problem.out.frames ? 1 : waves_of_sums);
  const Count overlaps = problem.out.frames ? problem.out.frames->overlaps() : 0;
  const Count least = overlaps > 0 ? 2 * overlaps : 8, most = overlaps > 0 ? 32 * overlaps : most_addends;
  Count length = std::clamp(ceil_div(all, device.compute_units * runs_for_a_unit), least, most);
  // Runs share a group's frames evenly. On a CPU, those of a vector must not be a large power of two apart.
  length = ceil_div(results, ceil_div(results, length));
  return device.is_cpu && length < results ? length | 1 : length;
}

}  // namespace clfft::fft
