// From a plan's settings to the problem that they describe.
#include <algorithm>
#include <string_view>
#include <utility>

#include "api/arguments.hpp"
#include "api/fft_settings.hpp"
#include "api/fft_signal.hpp"

namespace clfft::api {
namespace {

using fft::Axis;
using fft::Count;
using fft::Kind;
using fft::Problem;

void check_ranks(const FftSettings& settings) {
  const std::size_t rank = settings.lengths.size();
  const auto check = [rank](bool holds, std::size_t count, std::string_view what) {
    require(holds, "the plan has {} axes, but {} {}", rank, count, what);
  };
  const auto one_each_or_none = [&](const auto& list, std::string_view what) {
    check(list.empty() || list.size() == rank, list.size(), what);
  };
  check(settings.in.strides.size() >= rank, settings.in.strides.size(), "input strides");
  check(settings.out.strides.size() >= rank, settings.out.strides.size(), "output strides");
  one_each_or_none(settings.in.windows, "input windows");
  one_each_or_none(settings.out.windows, "output windows");
  one_each_or_none(settings.trig_kinds, "trigonometric kinds");
  if (settings.filter) one_each_or_none(settings.filter->lengths, "filter lengths");
}

Kind kind_of(const FftSettings& settings) {
  if (settings.filter) return Kind::convolution;
  if (!settings.trig_kinds.empty()) return Kind::trigonometric;
  if (is_hermitian(settings.out.layout)) return Kind::real_forward;
  return is_hermitian(settings.in.layout) ? Kind::real_backward : Kind::complex;
}

fft::Side side_of(const SideSettings& side, clfftPrecision precision, const std::optional<base::Callback>& callback) {
  require(side.storage != fft::Storage::half || precision == CLFFT_SINGLE,
          "half storage needs a single-precision plan");
  fft::Layout layout = fft::Layout::interleaved;
  if (is_planar(side.layout)) layout = fft::Layout::planar;
  if (side.layout == CLFFT_REAL) layout = fft::Layout::real;
  return {layout, side.storage, callback, {}, {}};
}

// Between the elements of an axis that has only one, the stride can be anything.
Count stride_of(std::uint64_t stride, Count length) {
  return length == 1 && stride > max_count ? 0 : count_of(stride, "a stride or distance");
}

Axis whole_axis(std::uint64_t length, std::uint64_t in_stride, std::uint64_t out_stride) {
  Axis axis;
  axis.length = count_of(length, "a length or batch size");
  axis.in = {stride_of(in_stride, axis.length), {0, axis.length}};
  axis.out = {stride_of(out_stride, axis.length), {0, axis.length}};
  return axis;
}

fft::Window window_of(const SideSettings& side, std::size_t index, Count length, std::string_view name) {
  const Count stored = index == 0 && is_hermitian(side.layout) ? length / 2 + 1 : length;
  if (side.windows.empty()) return {0, stored};
  const fft::Window window = side.windows[index];
  require(window.first + window.count <= stored, "the {} window takes {} elements from {} on, but axis {} has {}", name,
          window.count, window.first, index, stored);
  return window;
}

// On a period of at least N + K - 1 nothing wraps around, and the modes differ only in what they keep.
void add_filter(Axis& axis, std::size_t index, const FftSettings& settings) {
  const FilterSettings& filter = *settings.filter;
  const Count n = axis.length;
  const Count k = count_of(filter.lengths[index], "a filter length");
  require(settings.in.windows.empty() && settings.out.windows.empty(), "a plan with a filter takes no windows");
  require(k <= n || filter.mode == CLFFT_LINEAR_FULL || filter.mode == CLFFT_LINEAR_SAME,
          "on axis {} the filter has {} elements and the signal {}, which this mode does not allow", index, k, n);
  axis.filter_length = k;
  if (filter.mode == CLFFT_CIRCULAR) return;

  axis.length = fft::convolution_period(n + k - 1, index == 0 && settings.in.layout == CLFFT_REAL);
  axis.in.window = {filter.correlate ? k - 1 : 0, n};
  if (filter.mode == CLFFT_LINEAR_FULL) axis.out.window = {0, n + k - 1};
  if (filter.mode == CLFFT_LINEAR_SAME) axis.out.window = {(k - 1) / 2, n};
  if (filter.mode == CLFFT_LINEAR_VALID) axis.out.window = {k - 1, n - k + 1};
}

Axis transform_axis(const FftSettings& settings, std::size_t index) {
  require(settings.lengths[index] > 0, "axis {} has length 0: clfftSetPlanDim added it, and no length was set", index);
  Axis axis = whole_axis(settings.lengths[index], settings.in.strides[index], settings.out.strides[index]);
  axis.in.window = window_of(settings.in, index, axis.length, "input");
  axis.out.window = window_of(settings.out, index, axis.length, "output");
  if (settings.filter) add_filter(axis, index, settings);
  if (!settings.trig_kinds.empty()) axis.trig = settings.trig_kinds[index];
  require(axis.trig != fft::TrigKind::dct1 || axis.length > 1, "axis {} has length 1, and DCT-I needs 2", index);
  return axis;
}

// Where a side stores a single element, its stride is free to become the other's.
bool unify_strides(Axis& axis) {
  if (axis.out.window.count == 1) axis.out.stride = axis.in.stride;
  if (axis.in.window.count == 1) axis.in.stride = axis.out.stride;
  return axis.in.stride == axis.out.stride;
}

void settle_in_place(Problem& problem) {
  require((problem.in.layout == fft::Layout::planar) == (problem.out.layout == fft::Layout::planar),
          "in place, either both sides are planar or neither is");
  require(problem.in.storage == problem.out.storage, "in place, both sides need the same storage");
  if (problem.kind == Kind::real_forward || problem.kind == Kind::real_backward) return;
  for (Axis& axis : problem.axes) {
    const bool equal = unify_strides(axis);
    require(equal, "in place, both sides need the same strides, but axis {} has {} and {}", &axis - problem.axes.data(),
            axis.in.stride, axis.out.stride);
  }
  for (Axis& axis : problem.batch_axes) {
    const bool equal = unify_strides(axis);
    require(equal, "in place, both sides need the same distance, but have {} and {}", axis.in.stride, axis.out.stride);
  }
}

// A full convolution and the results of frames are longer than the default strides and distance allow for.
void check_room_for_result(const Problem& problem) {
  const Count room = fft::span(problem, &Axis::out, problem.batch_axes.back().length);
  Count left = room;
  for (const Axis& axis : fft::all_axes(problem)) left /= axis.out.window.count;
  if (left == 0)
    throw Error(CLFFT_INVALID_PLAN, "the results overlap: the output's strides and distance span only {} elements",
                room);
}

void add_bank(Problem& problem, const FilterSettings& filter) {
  const std::size_t rank = problem.batch_axes.size();
  require(filter.bank_axes >> rank == 0, "the filter's bankAxes are {:#b}, and the plan has {} batch axes",
          filter.bank_axes, rank);
  for (std::size_t i = 0; i + 1 < rank; ++i)
    if ((filter.bank_axes >> i & 1U) != 0) problem.batch_axes[i].filter_length = problem.batch_axes[i].length;
  problem.filter_per_item = filter.bank_axes >> (rank - 1) != 0;
  problem.filter_at_enqueue = filter.at_enqueue;
}

void transpose(Problem& problem) {
  // A 3D plan with an axis of length 1 counts as 2D.
  std::vector<Axis*> plane;
  for (Axis& axis : problem.axes)
    if (problem.axes.size() == 2 || axis.length > 1) plane.push_back(&axis);
  if (problem.kind != Kind::complex || plane.size() != 2)
    throw Error(CLFFT_TRANSPOSED_NOTIMPLEMENTED, "only a complex 2D plan can have a transposed result");

  Axis& x = *plane[0];
  Axis& y = *plane[1];
  const auto whole_at_stride = [](const Axis& axis, Count stride) {
    const fft::Placement packed{stride, {0, axis.length}};
    return axis.length == 1 || (axis.in == packed && axis.out == packed);
  };
  if (!whole_at_stride(x, 1) || !whole_at_stride(y, x.length))
    throw Error(
        CLFFT_TRANSPOSED_NOTIMPLEMENTED,
        "a transposed result needs strides (1, {}) on both sides and no window; other orders are output strides",
        x.length);
  x.out.stride = y.length;
  y.out.stride = 1;
}

}  // namespace

Count batch_of(std::uint64_t given, const Problem& problem) {
  const Count planned = problem.batch_axes.back().length;
  if (std::cmp_greater(given, planned))
    throw Error(CLFFT_INVALID_ARG_VALUE, "a batch of {} exceeds the plan's batch size of {}", given, planned);
  return given == 0 ? planned : static_cast<Count>(given);
}

Problem problem_of(const FftSettings& settings, const std::optional<base::Callback>& pre,
                   const std::optional<base::Callback>& post) {
  check_ranks(settings);
  Problem problem;
  problem.kind = kind_of(settings);
  problem.precision = settings.precision == CLFFT_DOUBLE ? fft::Precision::f64 : fft::Precision::f32;
  problem.in = side_of(settings.in, settings.precision, pre);
  problem.out = side_of(settings.out, settings.precision, post);
  problem.in_place = settings.location == CLFFT_INPLACE;
  problem.correlate = settings.filter && settings.filter->correlate;

  for (std::size_t i = 0; i < settings.lengths.size(); ++i) problem.axes.push_back(transform_axis(settings, i));
  for (const clfftAxis& axis : settings.inner_batch_axes)
    problem.batch_axes.push_back(whole_axis(axis.length, axis.inStride, axis.outStride));
  problem.batch_axes.push_back(
      whole_axis(std::max<std::uint64_t>(settings.batch, 1), settings.in.distance, settings.out.distance));
  if (settings.filter) add_bank(problem, *settings.filter);
  problem.sides_coincide = settings.sides_coincide;
  add_power(problem, settings);
  add_frames(problem, settings);

  if (problem.in_place) settle_in_place(problem);
  if (settings.transposed == CLFFT_TRANSPOSED) transpose(problem);
  centre(problem, settings);
  if ((settings.filter || has_frames(problem)) && !problem.out.callback) check_room_for_result(problem);
  return problem;
}

}  // namespace clfft::api
