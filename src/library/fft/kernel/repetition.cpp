#include "fft/kernel/repetition.hpp"

namespace clfft::fft {

using codegen::Block;
using codegen::Index;
using codegen::Mask;

Repetition::Repetition(const TileContext& context, const Step& step, const std::vector<Index>& loop_values, Mask valid,
                       bool ends)
    : context_(context),
      step_(step),
      valid_(std::move(valid)),
      ends_(ends),
      base_{std::vector<Index>(context.sweep.dims.size()), {}},
      inside_(context.sweep.dims.size()) {
  for (std::size_t i = 0; i < step.loops.size(); ++i) {
    const Loop& loop = step.loops[i];
    if (loop.role == Loop::Role::whole)
      base_.coordinates[loop.dim] = loop_values[i];
    else
      (loop.role == Loop::Role::done ? done_ : rest_) = loop_values[i];
    if (step.kind != Step::Kind::untangle || loop.dim != step.dim)
      position_ = position_ + position(loop.dim, loop.order, loop_values[i], loop.extent);
  }
  base_.mask = valid_;
  for (std::size_t dim = 0; dim < inside_.size(); ++dim)
    if (!context.sweep.transforms(dim)) enter_column(dim);
}

// Turns a coordinate within the tile into one within the array.
void Repetition::enter_column(std::size_t dim) {
  const Sweep& sweep = context_.sweep;
  Block& block = context_.block;
  const int lanes = dim == sweep.tiling.lane_dim ? block.lanes() : 1;
  const Count extent = sweep.dims[dim].extent;
  Index first = context_.origins[dim] + base_.coordinates[dim] * lanes;
  const bool ragged = extent % sweep.tiling.columns[dim] != 0;
  // A last vector that overlaps the one before is cheaper than a partial one.
  const bool overlaps = ragged && lanes > 1 && sweep.repeatable && !sweep.dims[dim].per_item && extent >= lanes;
  if (overlaps)
    first = block.bounded(fmt::format("{0} < {1} ? {0} : {1}", first.text(), extent - lanes), extent - lanes);
  base_.coordinates[dim] = first + Index::lane(lanes);
  if (ragged && !overlaps) inside_[dim] = less(block, base_.coordinates[dim], context_.ends[dim]);
  base_.mask = base_.mask & inside_[dim];
}

Index Repetition::position(std::size_t dim, Order order, const Index& coordinate, Count count) const {
  const TileAxis& axis = context_.sweep.tile.axes[dim];
  Block& block = context_.block;
  if (coordinate.is_constant()) return axis.places(order, coordinate.constant() + 1).back();
  const Count last_place = context_.sweep.tile.size - 1;
  const std::vector<Digit> ruler = axis.merged_digits(order);
  if (order == Order::rader || (context_.is_cpu && step_.kind != Step::Kind::digit && ruler.size() > 1)) {
    const Index entry = coordinate + context_.constants.place(axis.places(order, count));
    return block.bounded(fmt::format("((__global const int*)constants)[{}]", entry.text()), last_place);
  }
  Index sum, high = coordinate;
  for (const Digit& digit : std::span(ruler).first(ruler.size() - 1)) {
    const Block::Division parts = block.divide(high, digit.radix);
    sum = sum + parts.remainder * digit.stride;
    high = parts.quotient;
  }
  sum = sum + high * ruler.back().stride;
  if (axis.nyquist < 0 || count <= axis.nyquist || (step_.kind == Step::Kind::digit && step_.dim == dim)) return sum;
  return block.bounded(
      fmt::format("{} < {} ? {} : {}", coordinate.text(), axis.nyquist, sum.text(), axis.spare(axis.spares - 1)),
      last_place);
}

std::vector<Index> Repetition::coordinates(const Domain& domain) const {
  std::vector<Index> along;
  if (step_.kind == Step::Kind::copy) return {base_.coordinates[step_.dim]};
  if (step_.kind == Step::Kind::digit) {
    for (Count r = 0; r < step_.radix; ++r)
      along.push_back(domain.frequency ? done_ + r * step_.done : rest_ + r * step_.rest);
    return along;
  }
  const Count half = context_.sweep.tile.axes[step_.dim].nyquist;
  if (!ends_) return {base_.coordinates[step_.dim] + 1, Index(half - 1) - base_.coordinates[step_.dim]};
  along.emplace_back(0);
  if (domain.frequency) along.emplace_back(half);
  if (half % 2 == 0) along.emplace_back(half / 2);
  return along;
}

Mask Repetition::below_limit(const Domain& domain, const Index& coordinate) const {
  return domain.limit ? less(context_.block, coordinate, *domain.limit) : Mask();
}

std::vector<Site> Repetition::sites(const Domain& domain) const {
  std::vector<Site> result;
  for (const Index& coordinate : coordinates(domain)) {
    Site& site = result.emplace_back(base_);
    site.coordinates[step_.dim] = coordinate;
    site.mask = site.mask & below_limit(domain, coordinate);
  }
  return result;
}

Access Repetition::place(const Index& position, const Mask& mask) const {
  const int lanes = context_.block.lanes();
  return {(position_ + position) * (lanes == 1 ? 1 : 2 * lanes) + Index::lane(lanes), valid_ & mask};
}

std::vector<Access> Repetition::places(const Domain& domain) const {
  const std::vector<Index> along = coordinates(domain);
  const Index digit_stride = step_.radix > 1 ? position(step_.dim, Order::time, step_.rest, 0) : Index();
  std::vector<Access> result;
  result.reserve(along.size());
  for (std::size_t i = 0; i < along.size(); ++i)
    result.push_back(place(step_.kind == Step::Kind::untangle
                               ? position(step_.dim, step_.order, along[i], context_.sweep.tile.axes[step_.dim].nyquist)
                               : digit_stride * static_cast<Count>(i),
                           below_limit(domain, along[i])));
  return result;
}

std::vector<Access> Repetition::lookups(const Domain& domain, const Strides& index) const {
  Mask inside;
  for (std::size_t dim = 0; dim < index.size(); ++dim)
    if (index[dim] != 0) inside = inside & inside_[dim];
  std::vector<Access> result;
  for (const Site& site : sites(domain))
    result.push_back({evaluate(index, site), inside & below_limit(domain, site.coordinates[step_.dim])});
  return result;
}

Access Repetition::spare(const Mask& mask) const {
  const TileAxis& axis = context_.sweep.tile.axes[step_.dim];
  return place(Index(axis.spare(0)) - position(step_.dim, Order::frequency, done_, step_.done), mask);
}

}  // namespace clfft::fft
