// Reduces the values of a step's loops to the addresses of its elements. An element has two:
//
// - Its point: the coordinates along the sweep's dimensions. A view finds its memory from them, and a table its entry.
// - Its place in the tile, which stays the same while a step turns a time coordinate into a frequency.
//
// A dimension of 24 with the radices 4 and 6, and the elements of iteration 1 of either step:
//
//   place        0  1  2  3  4  5    6  7  8  9 10 11   12 13 14 15 16 17   18 19 20 21 22 23
//   time         0  1  2  3  4  5    6  7  8  9 10 11   12 13 14 15 16 17   18 19 20 21 22 23
//   radix 4         *                   *                   *                   *               rest_ = 1 of 6
//   radix 6                          *  *  *  *  *  *                                           done_ = 1 of 4
//   frequency    0  4  8 12 16 20    1  5  9 13 17 21    2  6 10 14 18 22    3  7 11 15 19 23
//
// Element r has the time coordinate rest_ + r * step.rest, and afterwards the frequency done_ + r * step.done. Those
// are whole coordinates where they are needed: the time in the first step, and the frequency in the last.
#include "fft/kernel/iteration.hpp"

namespace clfft::fft {

using namespace codegen;  // NOLINT(google-build-using-namespace)

Iteration::Iteration(const TileContext& context, const Step& step, const std::vector<Index>& loop_values, Mask valid,
                     bool unpaired)
    : context_(context),
      step_(step),
      valid_(std::move(valid)),
      unpaired_(unpaired),
      base_{std::vector<Index>(context.sweep.dims.size()), {}, {}},
      inside_(context.sweep.dims.size()) {
  for (std::size_t i = 0; i < step.loops.size(); ++i) {
    const Loop& loop = step.loops[i];
    if (loop.role == Loop::Role::whole)
      base_.coordinates[loop.dim] = loop_values[i];
    else
      (loop.role == Loop::Role::done ? done_ : rest_) = loop_values[i];
    // The places of j and M - j do not move together, so tile_accesses() finds each from its coordinate.
    if (step.kind != Step::Kind::untangle || loop.dim != step.dim)
      first_place_ = first_place_ + place(loop.dim, loop.order, loop_values[i], loop.extent);
  }
  for (std::size_t dim = 0; dim < inside_.size(); ++dim)
    if (!context.sweep.transforms(dim)) enter_column(dim);
}

// Turns a coordinate within the tile into one within the array.
void Iteration::enter_column(std::size_t dim) {
  const Sweep& sweep = context_.sweep;
  Block& block = context_.block;
  const int lanes = dim == sweep.tiling.lane_dim ? block.lanes() : 1;
  const Count extent = sweep.dims[dim].extent;
  Index first = context_.origins[dim] + base_.coordinates[dim] * lanes;
  const bool ragged = extent % sweep.tiling.columns[dim] != 0;
  const bool overlaps = lanes > 1 && sweep.repeats_columns(lanes);
  if (overlaps)
    first = block.bounded(fmt::format("{0} < {1} ? {0} : {1}", first.text(), extent - lanes), extent - lanes);
  base_.coordinates[dim] = first + Index::lane(lanes);
  if (ragged && !overlaps) inside_[dim] = less(block, base_.coordinates[dim], context_.ends[dim]);
  base_.in_array = base_.in_array & inside_[dim];
}

// How many places into the tile a coordinate below `count` lies along one dimension. It is looked up where no formula
// gives it, and where a CPU would divide for every element.
Index Iteration::place(std::size_t dim, Order order, const Index& coordinate, Count count) const {
  const TileAxis& axis = context_.sweep.tile.axes[dim];
  Block& block = context_.block;
  if (coordinate.is_constant()) return axis.places(order, coordinate.constant() + 1).back();
  const Count last_place = context_.sweep.tile.size - 1;
  const std::vector<Digit> digits = axis.merged_digits(order);
  if (order == Order::rader || (context_.is_cpu && step_.kind != Step::Kind::digit && digits.size() > 1)) {
    const Index entry = coordinate + context_.constants.place(axis.places(order, count));
    return block.bounded(fmt::format("((__global const int*)constants)[{}]", entry.text()), last_place);
  }
  Index sum = offset_of(block, coordinate, digits);
  // The last bin of a real transform lies in a spare place.
  if (axis.nyquist < 0 || count <= axis.nyquist || (step_.kind == Step::Kind::digit && step_.dim == dim)) return sum;
  return block.bounded(
      fmt::format("{} < {} ? {} : {}", coordinate.text(), axis.nyquist, sum.text(), axis.spare(axis.spares - 1)),
      last_place);
}

// Of the elements, along the step's own dimension.
std::vector<Index> Iteration::coordinates(const Domain& domain) const {
  const Index& j = base_.coordinates[step_.dim];
  std::vector<Index> along;
  switch (step_.kind) {
    case Step::Kind::copy:
      return {j};
    case Step::Kind::digit:
      for (Count r = 0; r < step_.radix; ++r)
        along.push_back(domain.frequency ? done_ + r * step_.done : rest_ + r * step_.rest);
      break;
    case Step::Kind::untangle:  // the pairs from (1, M - 1) on; or else 0, which becomes 0 and M, and M / 2
      const Count m = context_.sweep.tile.axes[step_.dim].nyquist;
      if (!unpaired_) return {j + 1, Index(m - 1) - j};
      along.emplace_back(0);
      if (domain.frequency) along.emplace_back(m);
      if (m % 2 == 0) along.emplace_back(m / 2);
  }
  return along;
}

Mask Iteration::below_limit(const Domain& domain, const Index& coordinate) const {
  return domain.limit ? less(context_.block, coordinate, *domain.limit) : Mask();
}

std::vector<Point> Iteration::points(const Domain& domain) const {
  std::vector<Point> result;
  for (const Index& coordinate : coordinates(domain)) {
    Point& point = result.emplace_back(base_);
    point.coordinates[step_.dim] = coordinate;
    point.wanted = valid_ & below_limit(domain, coordinate);
  }
  return result;
}

// So many places on from the iteration's first. In vector code a place holds the real parts of all lanes and then their
// imaginary parts, and the offset counts reals.
Access Iteration::tile_access(const Index& places_on, const Mask& mask) const {
  const int lanes = context_.block.lanes();
  return {(first_place_ + places_on) * (lanes == 1 ? 1 : 2 * lanes) + Index::lane(lanes), valid_ & mask};
}

std::vector<Access> Iteration::tile_accesses(const Domain& domain) const {
  const std::vector<Index> along = coordinates(domain);
  const Index digit_stride = step_.radix > 1 ? place(step_.dim, Order::time, step_.rest, 0) : Index();
  const Count m = context_.sweep.tile.axes[step_.dim].nyquist;
  const bool untangles = step_.kind == Step::Kind::untangle;
  std::vector<Access> result(along.size());
  for (Count r = 0; r < std::ssize(along); ++r) {
    const Mask mask = below_limit(domain, along[r]);
    result[r] = tile_access(untangles ? place(step_.dim, step_.order, along[r], m) : digit_stride * r, mask);
  }
  return result;
}

std::vector<Access> Iteration::lookups(const Domain& domain, const Strides& index) const {
  Mask inside;
  for (std::size_t dim = 0; dim < index.size(); ++dim)
    if (index[dim] != 0) inside = inside & inside_[dim];
  std::vector<Access> result;
  for (const Point& point : points(domain))
    result.push_back({index_of(index, point), inside & below_limit(domain, point.coordinates[step_.dim])});
  return result;
}

Access Iteration::spare(const Mask& mask) const {
  const Index wanted = context_.sweep.tile.axes[step_.dim].spare(0);
  // There is one for the whole dimension, so what the loop over `done` has added is taken off again.
  return tile_access(wanted - place(step_.dim, Order::frequency, done_, step_.done), mask);
}

}  // namespace clfft::fft
