// Lays out the carry in local memory, so that neighbouring work-items, or lanes, reach neighbouring places.
#include "fft/kernel/carry.hpp"

#include <utility>

namespace clfft::fft {

void clear_carry(codegen::Block& block, const Pass& pass) {
  block.line("for (int i = {}; i < {}; i += {}) carry[i] = 0;", pass.threads() > 1 ? "thread" : "0",
             pass.carry_reals(pass.sweeps.back()), pass.threads());
}

void bind_carry(codegen::Block& block, const Pass& pass, const std::vector<codegen::Index>& origins,
                BoundView& target) {
  const Sweep& sweep = pass.sweeps.back();
  const Count columns = pass.carried_columns(sweep), copy_size = columns * pass.carry_pitch();
  const Count copies = pass.carry_copies(sweep);
  Count count = 1;
  target.columns.assign(sweep.dims.size(), 0);
  const auto number = [&](std::size_t dim) {
    if (target.columns[dim] == 0) target.columns[dim] = std::exchange(count, count * sweep.tiling.columns[dim]);
  };
  if (columns > 1 && sweep.tiling.lane_dim) number(*sweep.tiling.lane_dim);
  for (std::size_t dim = 0; columns > 1 && dim < sweep.dims.size(); ++dim)
    if (!sweep.transforms(dim)) number(dim);
  target.first_column = index_of(target.columns, {origins, {}, {}});

  BoundCarry& carry = target.array.carry;
  const codegen::Plane plane{"carry", "__local", Storage::native, false, true};
  carry.port = {Layout::real, plane, plane, 0, 0, false, {}};
  if (pass.target().layout != Layout::real) {
    carry.port.layout = block.lanes() == 1 ? Layout::interleaved : Layout::planar;
    carry.port.imaginary_start = block.lanes() == 1 ? 1 : copies * copy_size;
  }
  carry.columns_are_frames = pass.sweeps.size() == 1;
  carry.element_stride = block.lanes() == 1 ? 1 : columns;
  carry.column_stride = block.lanes() == 1 ? pass.carry_pitch() : 1;
  const codegen::Index copy = block.divide(target.array.turn, copies).remainder;
  carry.last = copy * copy_size;
  carry.next = (codegen::Index(copies - 1) - copy) * copy_size;
}

}  // namespace clfft::fft
