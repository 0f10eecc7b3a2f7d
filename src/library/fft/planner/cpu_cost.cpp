#include <algorithm>
#include <cmath>

#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

// Clocks to move one vector of complex numbers between a view and registers.
double access_cost(const Sweep& sweep, const Step& step, const View& view, const Mapping& mapping) {
  const Form strides = view.strides();
  const auto lanes = static_cast<double>(mapping.lanes);
  if (!sweep.tiling.lane_dim) return 2;
  const std::size_t lane_dim = *sweep.tiling.lane_dim;
  const Dim& dim = sweep.dims[lane_dim];
  double cost = 2.5 * lanes;
  if (strides[lane_dim] == 1)
    cost = view.array.layout == Layout::interleaved ? 2.5 : 2;
  else if (step.kind == Step::Kind::digit ? step.done * step.rest == 1 && strides[step.dim] == 1
                                          : !step.loops.empty() && strides[step.loops.front().dim] == 1)
    cost = 0.7 * lanes;
  const bool ragged = !dim.per_item && dim.extent % mapping.lanes != 0;
  if (ragged && !(sweep.repeatable && dim.extent > mapping.lanes))
    cost += 4 * lanes / static_cast<double>(ceil_div(dim.extent, mapping.lanes));
  return cost;
}

double memory_cost(const Sweep& sweep, const View& view, const Mapping& mapping) {
  if (view.array.buffer == Buffer::local) return 0;
  const Footprint print = footprint(sweep, view, mapping);
  const double jump = print.gap == 0 ? 0 : 100;
  return print.bytes * 0.15 * (1 + jump / static_cast<double>(print.run));
}

}  // namespace

double cpu_tile_cost(const Sweep& sweep, const Mapping& mapping) {
  const auto tile_bytes = static_cast<double>(sweep.tile.size * mapping.element_bytes);
  const double tile_access = tile_bytes <= 24e3 ? 1.2 : tile_bytes <= 280e3 ? 2 : 3;
  const double registers = 32;
  double cost = 60 + memory_cost(sweep, sweep.reader, mapping) + memory_cost(sweep, sweep.writer, mapping);
  for (const Step& step : sweep.steps) {
    const Work work = work_of(step);
    const auto count = static_cast<double>(elements(step));
    const double in = &step == &sweep.steps.front() ? access_cost(sweep, step, sweep.reader, mapping) : tile_access;
    const double out = &step == &sweep.steps.back() ? access_cost(sweep, step, sweep.writer, mapping) : tile_access;
    const double spills = std::max(0.0, 2 * count + 2 - registers);
    cost += static_cast<double>(step.repetitions()) *
            (work.arithmetic / 2.5 + work.table_reads / 2 + count * (in + out) + 1.5 * spills + 2);
  }
  return cost * (mapping.lanes * mapping.scalar_bytes == 64 ? 1 : 0.8);
}

}  // namespace clfft::fft
