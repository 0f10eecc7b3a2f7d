// Judges a finished schedule for a caller who passes one buffer as both sides of an out-of-place plan.
#include "fft/planner/aliasing.hpp"

namespace clfft::fft {
namespace {

bool item_can_coincide(const Problem& problem, const Schedule& schedule, std::vector<bool> inner) {
  // Only the first pass reads the input. If it writes the output too, each work-group must hold whole axes, and the
  // blocks that those span must lie alike on both sides.
  const Pass& pass = schedule.passes.front();
  if (pass.target().buffer != Buffer::output) return true;
  const Sweep& sweep = pass.sweeps.front();
  for (std::size_t axis = 0; axis < inner.size(); ++axis) {
    bool held = false, spread = false;
    for (std::size_t dim = 0; dim < sweep.dims.size(); ++dim) {
      if (sweep.reader.coordinates[axis][dim] == 0) continue;
      (sweep.transforms(dim) || !pass.spreads(sweep.dims[dim]) ? held : spread) = true;
    }
    if (held && spread) return false;
    inner[axis] = held;
  }
  return blocks_overlay(problem, inner);
}

}  // namespace

Sharing sharing_of(const Problem& problem, const Schedule& schedule) {
  if (has_frames(problem) && schedule.passes.front().target().buffer != Buffer::input_copy) return Sharing::impossible;
  std::vector<bool> inner(problem.axes.size() + problem.batch_axes.size(), true);
  inner.back() = false;
  if (!item_can_coincide(problem, schedule, inner)) return Sharing::impossible;

  // An item that is finished must not write over the input of one that has yet to begin.
  const Axis& items = problem.batch_axes.back();
  if (items.length <= (schedule.is_joined() ? 1 : schedule.chunk_items) || blocks_overlay(problem, inner))
    return Sharing::as_usual;
  // Where items follow one another, results that lie closer together than their inputs cover only earlier inputs.
  if (!schedule.is_joined() || span(problem, &Axis::in, 1) > items.in.stride ||
      span(problem, &Axis::out, 1) > items.out.stride)
    return Sharing::impossible;
  return items.out.stride * element_bytes(problem.out, problem.precision) <=
                 items.in.stride * element_bytes(problem.in, problem.precision)
             ? Sharing::items_rising
             : Sharing::items_falling;
}

}  // namespace clfft::fft
