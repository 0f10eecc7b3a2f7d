// Reduces a tiled sweep to steps. Each factor becomes one step for each of its radices, and the product of those tells
// the method: the factor's own length is direct, one less is Rader, and more is Bluestein's period. Only the forward
// steps are written here; symmetry.hpp turns them round.
#include "fft/planner/steps.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>

#include "fft/planner/symmetry.hpp"

namespace clfft::fft {
namespace {

// So that neighbouring work-items take neighbouring elements of the dimensions that come first.
void order_loops(Step& step, const std::vector<std::size_t>& dims) {
  std::ranges::stable_sort(step.loops, {}, [&](const Loop& loop) { return std::ranges::find(dims, loop.dim); });
}

// Writes the forward steps, keeping track of what the tile holds along each dimension.
class StepWriter {
 public:
  StepWriter(Sweep& sweep, const Mapping& mapping) : sweep_(sweep) {
    sweep.tile.axes.assign(sweep.dims.size(), {});
    for (std::size_t dim = 0; dim < sweep.dims.size(); ++dim) {
      const Count extent = sweep.tiling.columns[dim] / (dim == sweep.tiling.lane_dim ? mapping.lanes : 1);
      contents_.push_back({dim, extent});
      sweep.tile.axes[dim].digits = {{extent, 0}};
    }
    for (std::size_t i = 0; i < sweep.factors.size(); ++i) {
      const std::size_t dim = sweep.factors[i];
      contents_[dim].extent = complex_points(sweep.dims[dim].extent, sweep.real && i == 0);
      sweep.tile.axes[dim].digits.clear();
      for (const Count radix : sweep.tiling.radices[i]) sweep.tile.axes[dim].digits.push_back({radix, 0});
    }
  }

  // A step that moves what the tile holds now.
  [[nodiscard]] Step copy(std::size_t dim = 0) const {
    Step step;
    step.dim = dim;
    std::ranges::copy_if(contents_, std::back_inserter(step.loops), [](const Loop& loop) { return loop.extent > 1; });
    return step;
  }

  std::vector<Step> forward() {
    for (std::size_t i = 0; i < sweep_.factors.size(); ++i) {
      const std::size_t dim = sweep_.factors[i];
      const Count length = sweep_.dims[dim].extent, points = contents_[dim].extent;
      const Count period = product(sweep_.tiling.radices[i]);
      const bool real = sweep_.real && i == 0, packed = real && length % 2 == 0;
      if (period == points)
        direct(dim);
      else if (period < points)
        rader(dim, sweep_.tiling.radices[i], !packed);
      else
        bluestein(dim, period);
      if (packed)
        untangle(dim);
      else if (real)
        halve(dim);
      for (const Operation& operation : sweep_.closing)
        if (i == 0 && is_inner_twiddle(operation)) close_with(operation);
    }
    if (steps_.empty()) return {copy()};
    for (Operation operation : sweep_.opening) {
      operation.domain = steps_.front().entry;
      steps_.front().operations.insert(steps_.front().operations.begin(), std::move(operation));
    }
    for (const Operation& operation : sweep_.closing)
      if (!is_inner_twiddle(operation)) close_with(operation);
    return std::move(steps_);
  }

 private:
  // Between a sweep's first two factors, where they belong to one axis.
  [[nodiscard]] bool is_inner_twiddle(const Operation& operation) const {
    const Twiddle* twiddle = std::get_if<Twiddle>(&operation.what);
    return twiddle != nullptr && sweep_.transforms(twiddle->n_dim);
  }

  void close_with(Operation operation) {
    operation.domain = steps_.back().exit;
    steps_.back().operations.push_back(std::move(operation));
  }

  // A step that works along `dim` and loops over all other dimensions.
  [[nodiscard]] Step across(std::size_t dim, Step::Kind kind) const {
    Step step = copy(dim);
    std::erase_if(step.loops, [&](const Loop& loop) { return loop.dim == dim; });
    step.kind = kind;
    step.exit.frequency = true;
    return step;
  }

  // Decimation in frequency: time order in, frequency order out.
  [[nodiscard]] std::vector<Step> butterflies(std::size_t dim) const {
    std::vector<Step> steps;
    Count done = 1, rest = 1;
    for (const Digit& digit : sweep_.tile.axes[dim].digits) rest *= digit.radix;
    for (const Digit& digit : sweep_.tile.axes[dim].digits) {
      Step& step = steps.emplace_back(across(dim, Step::Kind::digit));
      step.radix = digit.radix;
      step.rest = rest /= digit.radix;
      step.done = std::exchange(done, done * digit.radix);
      step.twiddled = step.rest > 1;
      if (step.rest > 1) step.loops.push_back({dim, step.rest, Order::time, Loop::Role::rest});
      if (step.done > 1) step.loops.push_back({dim, step.done, Order::frequency, Loop::Role::done});
      step.operations.push_back({Butterfly{{step.radix * step.rest, 1, step.radix, step.rest}}, {}});
    }
    return steps;
  }

  void append(const std::vector<Step>& steps) { steps_.insert(steps_.end(), steps.begin(), steps.end()); }

  void direct(std::size_t dim) {
    append(butterflies(dim));
    contents_[dim].order = Order::frequency;
  }

  // Chirp, transform, diagonal and back, as math/tables.hpp derives. The result is in time order again.
  void bluestein(std::size_t dim, Count period) {
    const Count length = contents_[dim].extent;
    Strides index(sweep_.dims.size());
    index[dim] = 1;
    std::vector<Step> steps = butterflies(dim);
    Step& first = steps.front();
    first.entry.limit = length;
    first.operations.insert(first.operations.begin(), {Multiply{index, chirp_table(length, period)}, first.entry});
    append(mirrored(std::move(steps), {Multiply{index, bluestein_diagonal(length, period)}, {}}));
  }

  // The permutation happens in local memory, so that global memory is still read and written in order. It includes that
  // of Good and Thomas at no cost, which leaves no twiddles between coprime radices.
  // An untangling step that follows can take the place of the last copy.
  void rader(std::size_t dim, const std::vector<Count>& radices, bool ends_in_copy) {
    contents_[dim].order = Order::rader;
    ++sweep_.tile.axes[dim].spares;
    steps_.push_back(copy(dim));
    const std::vector<Count> lengths = coprime_lengths(radices);
    std::vector<Step> steps = butterflies(dim);
    for (std::size_t i = 0; i + 1 < lengths.size(); ++i) steps[i].twiddled = false;
    append(mirrored(std::move(steps), {RaderProduct{lengths}, {}}));
    if (ends_in_copy) steps_.push_back(copy(dim));
  }

  // M complex points become the bins 0 to M of 2 M reals. The one more lies in a spare place.
  void untangle(std::size_t dim) {
    const Count half = contents_[dim].extent++;
    Step& step = steps_.emplace_back(across(dim, Step::Kind::untangle));
    step.order = contents_[dim].order;
    step.loops.push_back({dim, (half - 1) / 2, step.order});
    step.operations.push_back({Untangle{}, {}});
    ++sweep_.tile.axes[dim].spares;
    sweep_.tile.axes[dim].nyquist = half;
  }

  void halve(std::size_t dim) {
    Step& last = steps_.back();
    last.exit.limit = contents_[dim].extent = contents_[dim].extent / 2 + 1;
    last.operations.push_back({Halve{}, last.exit});
  }

  Sweep& sweep_;
  std::vector<Loop> contents_;  // for each dimension, the loop over what the tile holds after the steps so far
  std::vector<Step> steps_;
};

}  // namespace

std::vector<std::size_t> memory_order(const View& view) {
  const Strides strides = view.strides();
  std::vector<std::size_t> dims(strides.size());
  std::iota(dims.begin(), dims.end(), 0);
  std::ranges::stable_sort(
      dims, {}, [&](std::size_t dim) { return strides[dim] == 0 ? std::numeric_limits<Count>::max() : strides[dim]; });
  return dims;
}

void make_steps(Sweep& sweep, const Mapping& mapping) {
  StepWriter writer(sweep, mapping);
  Step copy_in = writer.copy();
  std::vector<Step> steps = writer.forward();
  Step copy_out = writer.copy();
  if (sweep.transposed) {
    steps = transposed(std::move(steps));
    std::swap(copy_in, copy_out);
  }
  if (sweep.product) {
    steps = mirrored(std::move(steps), *sweep.product);
    copy_out = copy_in;
  }
  if (sweep.tiling.copy_in) steps.insert(steps.begin(), copy_in);
  if (sweep.tiling.copy_out) steps.push_back(copy_out);

  const std::vector<std::size_t> read_order = memory_order(sweep.reader);
  for (Step& step : steps) order_loops(step, read_order);
  if (steps.size() > 1) order_loops(steps.back(), memory_order(sweep.writer));
  sweep.steps = std::move(steps);
  lay_out_tile(sweep, [](std::size_t, Count) { return 0; });
}

void lay_out_tile(Sweep& sweep, const std::function<Count(std::size_t, Count)>& gap) {
  Count size = 1;
  std::size_t level = 0;
  for (const std::size_t dim : memory_order(sweep.reader)) {
    TileAxis& axis = sweep.tile.axes[dim];
    for (Digit& digit : std::views::reverse(axis.digits)) {
      if (size > 1 && digit.radix > 1) size += gap(level++, size);
      digit.stride = std::exchange(size, size * digit.radix);
    }
    size = axis.spare(axis.spares);
  }
  sweep.tile.size = sweep.steps.size() > 1 ? size : 0;  // a single step goes from memory to memory
}

}  // namespace clfft::fft
