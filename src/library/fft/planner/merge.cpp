// Reduces a sweep to one with fewer dimensions. Two dimensions can be walked as one if everything that reads their
// coordinates is linear in them, and has the stride of the slower equal to the extent of the faster times its stride.
#include "fft/planner/merge.hpp"

#include <algorithm>

#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

// All that reads a sweep's coordinates.
struct Uses {
  std::vector<Strides> linear;
  std::vector<bool> pinned;  // the dimensions that are read in some other way

  void pin(const Strides& strides) {
    for (std::size_t dim = 0; dim < strides.size(); ++dim) pinned[dim] = pinned[dim] || strides[dim] != 0;
  }

  void operator()(const Remap& remap, const View& view) { pin(view.coordinates[remap.axis]); }
  void operator()(const Fold& fold, const View& view) {
    for (std::size_t axis = 0; axis <= fold.other_lengths.size(); ++axis) pin(view.coordinates[axis]);
  }

  void operator()(const Twiddle& twiddle) { pinned[twiddle.k_dim] = pinned[twiddle.n_dim] = true; }
  void operator()(const Multiply& multiply) { linear.push_back(multiply.index); }
  void operator()(const ApplyFilter& filter) { linear.push_back(filter.index); }
  // These read only a transformed dimension, which is never merged.
  void operator()(const OneOf<Butterfly, RaderProduct, Untangle, Halve> auto&) {}
};

}  // namespace

void merge_dims(const Pass& pass, Sweep& sweep) {
  Uses uses{{}, std::vector<bool>(sweep.dims.size())};
  for (const View* view : {&sweep.reader, &sweep.writer}) {
    const Array& array = view->array;
    uses.linear.push_back(view->strides());
    for (std::size_t axis = 0; axis < array.special_axes(); ++axis) uses.pin(view->coordinates[axis]);
    if (array.framing && !array.framing->means.empty()) uses.linear.push_back(view->strides_in(array.framing->means));
    for (const Stage& stage : view->stages) std::visit([&](const auto& s) { uses(s, *view); }, stage);
  }
  for (const Operation& operation : sweep.opening) std::visit(uses, operation.what);
  for (const Operation& operation : sweep.closing) std::visit(uses, operation.what);
  if (sweep.product) std::visit(uses, sweep.product->what);

  std::vector<std::size_t> free = memory_order(sweep.reader);
  std::erase_if(free, [&](std::size_t dim) {
    return uses.pinned[dim] || sweep.transforms(dim) || !pass.may_take_columns(sweep.dims[dim]);
  });
  for (const std::size_t fast : free)
    for (const std::size_t slow : free) {
      Dim &joined = sweep.dims[fast], &other = sweep.dims[slow];
      const auto counts_on = [&](const Strides& s) { return s[slow] == s[fast] * joined.extent; };
      if (fast == slow || joined.per_item || joined.extent == 1 || !std::ranges::all_of(uses.linear, counts_on))
        continue;
      joined.extent *= std::exchange(other.extent, 1);
      joined.per_item = std::exchange(other.per_item, false);
    }
}

}  // namespace clfft::fft
