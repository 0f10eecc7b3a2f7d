#include "fft/problem.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"

namespace clfft::fft {
namespace {

using base::Error;

// Far above any memory, and far enough below 2^63 that padding, doubling and counting bytes cannot overflow.
constexpr Count most_elements = Count{1} << 48;

Count checked_product(Count a, Count b, const char* what) {
  if (a == 0 || b == 0) return 0;
  const Count result = std::min(a, b) < 0 ? -1 : exact_product(a, b).value_or(-1);
  if (result < 0 || result > most_elements)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} is too large: {} times {} exceeds 2^48 elements", what, a, b);
  return result;
}

// An axis of one element changes nothing, unless it is halved or a trigonometric transform scales it.
void drop_unit_axes(Problem& problem) {
  const auto is_unit = [](const Axis& axis) { return axis.length == 1; };
  std::vector<Axis>& batch = problem.batch_axes;
  batch.erase(
      std::remove_if(batch.begin() + static_cast<std::ptrdiff_t>(frame_axes(problem)), batch.end() - 1, is_unit),
      batch.end() - 1);
  std::vector<Axis>& axes = problem.axes;
  if (problem.kind != Kind::trigonometric) {
    const bool keep_first = halves_first_axis(problem) || std::ranges::all_of(axes, is_unit);
    axes.erase(std::remove_if(axes.begin() + (keep_first ? 1 : 0), axes.end(), is_unit), axes.end());
  }
  for (Axis& axis : axes)
    for (Placement* placement : {&axis.in, &axis.out})
      if (placement->window.count == 1) placement->stride = 0;
}

// The distances of a single item mean nothing. They are kept, so that the kernels serve larger batches too, unless
// they would stand in the plan's way.
void forget_idle_distances(Problem& problem) {
  Axis& batch = problem.batch_axes.back();
  const auto is_absurd = [](Count distance) { return distance < 0 || distance > most_elements; };
  if (batch.length == 1 && (is_absurd(batch.in.stride) || is_absurd(batch.out.stride) || !items_are_apart(problem)))
    batch.in.stride = batch.out.stride = 0;
}

}  // namespace

Count element_bytes(const Side& side, Precision precision) {
  return stored_bytes(side.storage, scalar_bytes(precision)) * (stored_layout(side) == Layout::interleaved ? 2 : 1);
}

Count filter_elements(const Problem& problem) {
  Count count = 1;
  for (const Axis& axis : all_axes(problem)) count = checked_product(count, axis.filter_length, "the filter");
  return count;
}

Count filter_element_bytes(const Problem& problem) {
  return scalar_bytes(problem.precision) * (problem.in.layout == Layout::real ? 1 : 2);
}

Count span(const Problem& problem, Placement Axis::* side, Count batch) {
  const char* const what = side == &Axis::in ? "the input" : "the output";
  Count last = checked_product(batch - 1, (problem.batch_axes.back().*side).stride, what);
  for (const std::span<const Axis> axes :
       {std::span(problem.axes), std::span(problem.batch_axes).first(problem.batch_axes.size() - 1)})
    for (const Axis& axis : axes) last += checked_product((axis.*side).window.count - 1, (axis.*side).stride, what);
  return last + 1;
}

bool halves_first_axis(const Problem& problem) {
  return problem.kind != Kind::trigonometric && problem.paired_frames == 0 &&
         (problem.in.layout == Layout::real || problem.out.layout == Layout::real);
}

std::vector<Axis> all_axes(const Problem& problem) {
  std::vector<Axis> axes = problem.axes;
  axes.insert(axes.end(), problem.batch_axes.begin(), problem.batch_axes.end());
  return axes;
}

bool blocks_overlay(const Problem& problem, const std::vector<bool>& inner) {
  const Count in_bytes = element_bytes(problem.in, problem.precision);
  const Count out_bytes = element_bytes(problem.out, problem.precision);
  const std::vector<Axis> axes = all_axes(problem);
  Count in_reach = in_bytes, out_reach = out_bytes, spacing = std::numeric_limits<Count>::max();
  bool same_places = in_bytes == out_bytes;
  for (std::size_t a = 0; a < axes.size(); ++a) {
    const Count in_step = axes[a].in.stride * in_bytes, out_step = axes[a].out.stride * out_bytes;
    if (inner[a]) {
      in_reach += (axes[a].in.window.count - 1) * in_step;
      out_reach += (axes[a].out.window.count - 1) * out_step;
      same_places = same_places && (in_step == out_step || in_step == 0 || out_step == 0);
    } else if (in_step != out_step) {
      return false;
    } else if (in_step != 0) {
      spacing = std::min(spacing, in_step);
    }
  }
  return same_places || std::max(in_reach, out_reach) <= spacing;
}

bool items_are_apart(const Problem& problem) {
  std::vector<bool> item(problem.axes.size() + problem.batch_axes.size(), true);
  item.back() = false;
  return !problem.in_place || blocks_overlay(problem, item);
}

Count convolution_period(Count minimum, bool even) {
  if (even) return 2 * convolution_period(ceil_div(minimum, 2), false);
  return std::ranges::min(smooth_numbers_from(checked_product(minimum, 1, "the convolution")), {},
                          [](Count n) { return static_cast<double>(n) * (operations_per_point(n) + 20); });
}

Problem without_callbacks(Problem problem) {
  for (Side* side : {&problem.in, &problem.out}) side->callback.reset();
  return problem;
}

Problem normalised(Problem problem) {
  Count points = 1, filter_points = 1;
  for (const Axis& axis : all_axes(problem)) points = checked_product(points, axis.length, "the transform");
  for (std::vector<Axis>* axes : {&problem.axes, &problem.batch_axes})
    for (Axis& axis : *axes) {
      const bool steps = axes == &problem.axes || axis.filter_length > 1 ||
                         (problem.filter_per_item && &axis == &problem.batch_axes.back());
      axis.filter_stride = steps ? filter_points : 0;
      filter_points = checked_product(filter_points, axis.filter_length, "the filter");
    }
  drop_unit_axes(problem);
  forget_idle_distances(problem);
  std::stable_sort(problem.axes.begin() + (halves_first_axis(problem) ? 1 : 0), problem.axes.end(),
                   [](const Axis& a, const Axis& b) { return a.in.stride < b.in.stride; });
  return problem;
}

}  // namespace clfft::fft
