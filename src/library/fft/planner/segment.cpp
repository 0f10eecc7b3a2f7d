// Reduces a segment to sweeps, by Cooley and Tukey's rule: an axis of length N = N1 N2 becomes two dimensions, with
// n = N2 n1 + n2 and k = k1 + N1 k2. The first sweep writes every factor to the place that its frequency will have, so
// all later sweeps work in place and no sweep exists only to reorder. For 24 = 4 x 6, with w = exp(-2 pi i / 24):
//
//   sweep   reads            computes                         writes
//   1       x[6 n1 + n2]     n1 -> k1, then times w^(k1 n2)   work[k1 + 4 n2]
//   2       work[k1 + 4 n2]  n2 -> k2                         X[k1 + 4 k2]
//
// So the same two dimensions number the axis in three ways, each a pair of strides:
//
//               time     work     frequency
//   complex     (6, 1)   (1, 4)   (1, 4)
//   real        (6, 1)   (1, 3)   (1, 4)
//
// The last two differ only for real data. Its first factor keeps k1 = 0, 1, 2, which the work array packs into 3 x 6
// elements; a Fold then stores those as the bins 0 to 12.
#include "fft/planner/segment.hpp"

#include <algorithm>
#include <span>

#include "fft/planner/symmetry.hpp"
#include "fft/planner/trigonometric.hpp"

namespace clfft::fft {
namespace {

enum class Numbering : std::uint8_t { time, work, frequency };

// Coordinates outside the window read as zeros and are not written.
void add_window(View& view, std::size_t axis, const Window& window, Count extent) {
  if (window.count == extent && window.rotation == 0) return;
  Remap remap{axis, {}};
  for (const Count moved : {window.rotation, window.rotation - extent}) {
    const Count first = std::max<Count>(window.first - moved, 0);
    const Count end = std::min(window.first + window.count - moved, extent);
    if (first < end) remap.pieces.push_back({first, end, 1, moved - window.first});
  }
  view.stages.emplace_back(std::move(remap));
}

class SegmentBuilder {
 public:
  SegmentBuilder(const Problem& problem, const Segment& segment, const SegmentArrays& arrays)
      : problem_(problem), segment_(segment), arrays_(arrays), plans_(axis_plans(problem, segment)) {
    for (const AxisPlan& plan : plans_) {
      first_dim_.push_back(dim_count_);
      dim_count_ += std::max<std::size_t>(plan.factors.size(), 1);
    }
  }

  [[nodiscard]] std::vector<Pass> passes() const {
    const std::size_t axis = segment_.sweeps.front().front().axis;
    std::vector<Sweep> sweeps = bare_sweeps();
    if (!plans_[axis].bluestein) {
      wrap_time_side(sweeps);
      if (!arrays_.raw_target) wrap_frequency_side(sweeps.back(), sweeps.back().writer, sweeps.back().closing);
      return grouped(sweeps);
    }
    // Bluestein is chirp, transform, diagonal, transform, chirp. Its second half is the first one transposed, so both
    // are built from their time sides; that of `back` is the frequency side of the axis.
    const Count length = fourier_length(problem_, axis), period = plans_[axis].period;
    sweeps.front().opening.push_back({Multiply{strides(axis, Numbering::time), chirp_table(length, period)}, {}});
    std::vector<Sweep> back = sweeps;
    add_window(sweeps.front().reader, axis, {0, length}, period);
    wrap_time_side(sweeps);
    back.front().reader.array = arrays_.target;
    if (!arrays_.raw_target) {
      add_window(back.front().reader, axis, {0, length}, period);
      wrap_frequency_side(back.front(), back.front().reader, back.front().opening);
    }
    const Operation diagonal{Multiply{strides(axis, Numbering::work), bluestein_diagonal(length, period)}, {}};
    return mirrored(grouped(sweeps), diagonal, grouped(back));
  }

 private:
  // From the sweep's coordinates to the coordinate along one axis.
  [[nodiscard]] Strides strides(std::size_t axis, Numbering numbering) const {
    const AxisPlan& plan = plans_[axis];
    Strides result(dim_count_);
    result[first_dim_[axis]] = 1;            // an axis that the segment leaves alone is one dimension
    Count earlier = 1, later = plan.period;  // the products of the factors before and after factor i
    for (std::size_t i = 0; i < plan.factors.size(); ++i) {
      later /= plan.factors[i];
      result[first_dim_[axis] + i] = numbering == Numbering::time ? later : earlier;
      earlier *= numbering == Numbering::work ? plan.frequencies(i) : plan.factors[i];
    }
    return result;
  }

  [[nodiscard]] View view(const Array& array, Numbering numbering) const {
    View result{array, {}, {}, {}, {}};
    for (std::size_t axis = 0; axis < plans_.size(); ++axis) result.coordinates.push_back(strides(axis, numbering));
    return result;
  }

  // The dimensions before a sweep, when so many factors of each axis are done. Zeros outside a window are not stored
  // until their axis is transformed.
  [[nodiscard]] std::vector<Dim> dims(const std::vector<std::size_t>& done) const {
    const std::size_t first_axis = segment_.sweeps.front().front().axis;
    std::vector<Dim> result;
    for (std::size_t axis = 0; axis < plans_.size(); ++axis) {
      const AxisPlan& plan = plans_[axis];
      const Count stored = axis < first_axis ? spectrum_extent(problem_, axis) : arrays_.time_windows[axis].count;
      if (axis + 1 == plans_.size())
        result.push_back({.extent = 1, .per_item = true, .outer = true});
      else if (plan.factors.empty() || (!plan.is_split() && done[axis] == 0))
        result.push_back({.extent = stored, .outer = plan.factors.empty()});
      else
        for (std::size_t i = 0; i < plan.factors.size(); ++i)
          result.push_back({i < done[axis] ? plan.frequencies(i) : plan.factors[i]});
    }
    return result;
  }

  // After factor i come the twiddles between factor i + 1 and all the frequencies found so far. With factors N0,
  // N1, ..., frequency digit k counts N0 ... N(k-1), and the order of the root is N0 ... N(i+1).
  void add_twiddles(Sweep& sweep, std::size_t axis, std::size_t i) const {
    const std::span factors(plans_[axis].factors);
    if (i + 1 == factors.size()) return;
    const std::size_t dim = first_dim_[axis];
    for (std::size_t k = 0; k <= i; ++k)
      sweep.closing.emplace_back().what.emplace<Twiddle>(
          Twiddle{dim + k, dim + i + 1, {product(factors.first(i + 2)), product(factors.first(k))}});
  }

  // The Fourier transform alone, without windows, folding or the wrappings of a DCT.
  [[nodiscard]] std::vector<Sweep> bare_sweeps() const {
    std::vector<Sweep> sweeps;
    std::vector<std::size_t> done(plans_.size());
    for (const std::vector<Factor>& factors : segment_.sweeps) {
      Sweep& sweep = sweeps.emplace_back();
      sweep.dims = dims(done);
      sweep.reader = sweeps.size() == 1 ? view(arrays_.source, Numbering::time) : view(arrays_.work, Numbering::work);
      sweep.writer = sweeps.size() < segment_.sweeps.size()
                         ? view(arrays_.work, Numbering::work)
                         : view(arrays_.target, arrays_.raw_target ? Numbering::work : Numbering::frequency);
      for (const Factor& factor : factors) {
        const std::size_t i = done[factor.axis]++, dim = first_dim_[factor.axis] + i;
        sweep.dims[dim].extent = factor.length;
        sweep.factors.push_back(dim);
        add_twiddles(sweep, factor.axis, i);
        if (!plans_[factor.axis].real || i != 0) continue;
        sweep.real = true;
        if (factor.length % 2 == 0) sweep.reader.pairing = dim;
      }
    }
    return sweeps;
  }

  static void embed(View& side, std::vector<Operation>& operations, std::size_t axis, const Embedding::Wrapping& by) {
    if (by.phases) operations.push_back({Multiply{side.coordinates[axis], *by.phases}, {}});
    if (!by.pieces.empty()) side.stages.emplace_back(Remap{axis, by.pieces});
  }

  // An axis is wrapped by the first sweep that needs its time coordinates: the very first one, if the axis is split.
  void wrap_time_side(std::vector<Sweep>& sweeps) const {
    for (std::size_t axis = 0; axis < problem_.axes.size(); ++axis) {
      if (plans_[axis].factors.empty()) continue;
      Sweep& sweep = *std::ranges::find_if(
          sweeps, [&](const Sweep& s) { return plans_[axis].is_split() || s.transforms(first_dim_[axis]); });
      embed(sweep.reader, sweep.opening, axis, embedding(problem_, axis, plans_[axis].period).time);
      add_window(sweep.reader, axis, arrays_.time_windows[axis], problem_.axes[axis].length);
    }
  }

  // `side` is the sweep's writer, or the reader of a sweep that will be transposed.
  void wrap_frequency_side(const Sweep& sweep, View& side, std::vector<Operation>& operations) const {
    if (const AxisPlan& first = plans_.front(); halves_first_axis(problem_) && first.is_split()) {
      Fold fold{problem_.axes[0].length, first.real ? first.factors[0] : 1, Strides(sweep.dims.size()), {}};
      fold.row[0] = first.real ? 1 : 0;
      for (std::size_t axis = 1; !plans_[axis].factors.empty(); ++axis)
        fold.other_lengths.push_back(plans_[axis].period);
      side.stages.emplace_back(std::move(fold));
    }
    for (std::size_t axis = 0; axis < problem_.axes.size(); ++axis) {
      if (!plans_[axis].factors.empty())
        embed(side, operations, axis, embedding(problem_, axis, plans_[axis].period).frequency);
      if (!arrays_.frequency_windows.empty())
        add_window(side, axis, arrays_.frequency_windows[axis], spectrum_extent(problem_, axis));
    }
  }

  // One pass for a fused segment, and otherwise one for each sweep.
  [[nodiscard]] std::vector<Pass> grouped(const std::vector<Sweep>& sweeps) const {
    if (segment_.fused) return {Pass{sweeps}};
    std::vector<Pass> result(sweeps.size());
    for (std::size_t i = 0; i < sweeps.size(); ++i) result[i].sweeps.push_back(sweeps[i]);
    return result;
  }

  const Problem& problem_;
  const Segment& segment_;
  const SegmentArrays& arrays_;
  std::vector<AxisPlan> plans_;
  std::vector<std::size_t> first_dim_;  // of each axis
  std::size_t dim_count_ = 0;
};

}  // namespace

Count spectrum_extent(const Problem& problem, std::size_t axis) {
  if (axis >= problem.axes.size()) return problem.batch_axes[axis - problem.axes.size()].length;
  const Count length = problem.axes[axis].length;
  return axis == 0 && halves_first_axis(problem) ? length / 2 + 1 : length;
}

std::vector<AxisPlan> axis_plans(const Problem& problem, const Segment& segment) {
  std::vector<AxisPlan> plans(problem.axes.size() + problem.batch_axes.size());
  for (const std::vector<Factor>& factors : segment.sweeps)
    for (const Factor& factor : factors) plans[factor.axis].factors.push_back(factor.length);
  for (std::size_t axis = 0; axis < plans.size(); ++axis) {
    AxisPlan& plan = plans[axis];
    plan.work_extent = spectrum_extent(problem, axis);
    if (plan.factors.empty()) continue;
    plan.period = product(plan.factors);
    plan.bluestein = plan.period != fourier_length(problem, axis);
    plan.real = axis == 0 && halves_first_axis(problem) && !plan.bluestein;
    plan.work_extent = plan.period / plan.factors[0] * plan.frequencies(0);
  }
  return plans;
}

std::vector<Pass> segment_passes(const Problem& problem, const Segment& segment, const SegmentArrays& arrays) {
  return SegmentBuilder(problem, segment, arrays).passes();
}

}  // namespace clfft::fft
