// Judges a finished schedule for a caller who passes one buffer as both sides of an out-of-place plan.
#include "fft/planner/aliasing.hpp"

namespace clfft::fft {

bool sides_can_coincide(const Problem& problem, const Schedule& schedule) {
  if (has_frames(problem) && schedule.passes.front().target().buffer != Buffer::input_copy) return false;
  std::vector<bool> inner(problem.axes.size() + problem.batch_axes.size(), true);
  inner.back() = false;
  // An item that is finished must not write over the input of one that has yet to begin.
  const Count together = schedule.is_joined() ? 1 : schedule.chunk_items;
  if (problem.batch_axes.back().length > together && !blocks_overlay(problem, inner)) return false;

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

}  // namespace clfft::fft
