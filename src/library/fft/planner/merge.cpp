#include "fft/planner/merge.hpp"

#include <algorithm>

#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

// All that reads a sweep's coordinates: linear forms, and dimensions that are read in some other way.
struct Uses {
  std::vector<Strides> forms;
  std::vector<bool> pinned;

  void pin(const Strides& form) {
    for (std::size_t dim = 0; dim < form.size(); ++dim) pinned[dim] = pinned[dim] || form[dim] != 0;
  }

  void add(const View& view) {
    forms.push_back(view.strides());
    for (const Stage& stage : view.stages) {
      if (const auto* remap = std::get_if<Remap>(&stage)) pin(view.coordinates[remap->axis]);
      if (const auto* fold = std::get_if<Fold>(&stage))
        for (std::size_t axis = 0; axis <= fold->other_lengths.size(); ++axis) pin(view.coordinates[axis]);
    }
  }

  void add(const Operation& operation) {
    if (const auto* twiddle = std::get_if<Twiddle>(&operation.what))
      pinned[twiddle->k_dim] = pinned[twiddle->n_dim] = true;
    if (const auto* multiply = std::get_if<Multiply>(&operation.what)) forms.push_back(multiply->index);
    if (const auto* filter = std::get_if<ApplyFilter>(&operation.what)) forms.push_back(filter->index);
  }
};

}  // namespace

void merge_dims(const Pass& pass, Sweep& sweep) {
  Uses uses{{}, std::vector<bool>(sweep.dims.size())};
  uses.add(sweep.reader);
  uses.add(sweep.writer);
  for (const Operation& operation : sweep.opening) uses.add(operation);
  for (const Operation& operation : sweep.closing) uses.add(operation);
  if (sweep.product) uses.add(*sweep.product);

  std::vector<std::size_t> free = memory_order(sweep.reader);
  std::erase_if(free, [&](std::size_t dim) {
    return uses.pinned[dim] || sweep.transforms(dim) || (pass.sweeps.size() > 1 && sweep.dims[dim].outer);
  });
  for (const std::size_t fast : free)
    for (const std::size_t slow : free) {
      Dim &joined = sweep.dims[fast], &other = sweep.dims[slow];
      const auto counts_on = [&](const Strides& form) { return form[slow] == form[fast] * joined.extent; };
      if (fast == slow || joined.per_item || joined.extent == 1 || !std::ranges::all_of(uses.forms, counts_on))
        continue;
      joined.extent *= std::exchange(other.extent, 1);
      joined.per_item = std::exchange(other.per_item, false);
    }
}

}  // namespace clfft::fft
