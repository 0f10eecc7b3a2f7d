#include "ops/lu/panel.hpp"

#include <algorithm>

#include "ops/lu/catch_up.cl.hpp"
#include "ops/lu/leaf_in_memory.cl.hpp"
#include "ops/lu/leaf_in_registers.cl.hpp"
#include "ops/lu/pivot.cl.hpp"
#include "ops/lu/spread.cl.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops {
namespace {

constexpr Count warp = 32, most_threads = 1024;
constexpr Count own_bytes = 128;  // half of a work-item's registers, in the largest group

}  // namespace

PanelFactoring::PanelFactoring(const DenseMapping& mapping, const Matrix& layout, Count batch, bool pivoting)
    : batch_(batch),
      row_stride_(layout.row_stride),
      columns_(layout.columns),
      threads_(mapping.serial
                   ? 1
                   : floor_power_of_two(std::min({std::max(warp, ceil_power_of_two(layout.rows)), most_threads,
                                                  mapping.device.max_group_size, mapping.device.local_bytes / 32}))),
      spread_threads_(std::min(threads_, most_threads / 2)),  // so that a whole panel's groups run at once
      pivoting_(pivoting),
      warps_reduce_(mapping.device.has_ptx && !mapping.serial) {
  const Count scalar = scalar_bytes(mapping.precision), held = mapping.serial ? 0 : own_bytes / scalar;
  // Three squares of a leaf's width lie in local memory, beside the candidates for a pivot.
  Count widest = std::min(warp, ceil_power_of_two(layout.columns));
  while (widest > 2 && 3 * widest * widest * scalar > mapping.device.local_bytes / 2) widest /= 2;
  for (Count own_rows = 1; 2 * own_rows <= held; own_rows *= 2) {
    const Count width = std::min(held / own_rows, widest);
    if (!leaves_.empty() && leaves_.back().width == width) leaves_.pop_back();
    leaves_.push_back({own_rows, width});
    if (own_rows * threads_ >= layout.rows) return;
  }
  leaves_.push_back({0, mapping.serial && mapping.device.local_bytes >= 4096 ? 16 : 4});
}

void PanelFactoring::write(Source& source) const {
  source.define("LEAF_THREADS", threads_).define("ROW_STRIDE", row_stride_).define("PIVOTING", pivoting_);
  source.define("WARPS_REDUCE", warps_reduce_).define("SPREAD_THREADS", spread_threads_);
  source.define("SEVERAL_LEAVES", columns_ > std::ranges::min(leaves_, {}, &Leaf::width).width)
      .add(cl_pivot)
      .add(cl_catch_up);
  for (const Leaf& leaf : leaves_) {
    source.define("LEAF_NAME", leaf.name()).define("OWN", leaf.own_rows).define("WIDTH", leaf.width);
    if (leaf.in_memory())
      source.add(cl_leaf_in_memory).add(cl_spread);
    else
      source.add(cl_leaf_in_registers);
  }
}

void PanelFactoring::bind(Program& program) {
  for (Leaf& leaf : leaves_) leaf.kernel = Kernel(program, leaf.name(), threads_, leaf_pass);
  if (leaves_.back().in_memory()) spread_ = Kernel(program, "spread", spread_threads_, spread_pass);
}

std::string PanelFactoring::description() const {
  std::string text;
  for (const Leaf& leaf : leaves_)
    text += fmt::format("leaf: {} columns {}, {} work-items\n", leaf.width,
                        leaf.in_memory() ? "in memory" : fmt::format("of {} rows", leaf.own_rows * threads_), threads_);
  return text;
}

void PanelFactoring::enqueue(Executor& executor, const View& panel, Count first, const View& pivots, Slot status) {
  Count earlier = 0;  // the columns of the last leaf, if the others have yet to catch up with it
  for (Count done = 0; done < panel.columns || earlier > 0;) {
    const Count height = panel.rows - done;
    Leaf& leaf = *std::find_if(leaves_.begin(), leaves_.end() - 1,
                               [&](const Leaf& candidate) { return candidate.own_rows * threads_ >= height; });
    const Count width = std::min(leaf.width, panel.columns - done), others = panel.columns - width;
    const View part = panel.part(done, done, height, width);
    if (leaf.in_memory()) {
      leaf.kernel.launch(executor, batch_, part, height, width, first + done, pivots, status);
      spread_.launch(executor, batch_ * others, part, height, width, first + done, pivots, done, others);
    } else {
      const Count before = earlier > 0 ? done - earlier : 0, after = earlier > 0 ? panel.columns - done : width;
      leaf.kernel.launch(executor, batch_ * (ceil_div(after, leaf.width) + ceil_div(before, leaf.width)), part, height,
                         first + done, pivots, status, earlier, before, after);
      earlier = width;
    }
    done += width;
  }
}

Count panel_width(const DenseMapping& mapping) { return CLFFT_INVERSE_STEP_COLUMNS / (mapping.serial ? 2 : 1); }

Matrix panel_workspace(const DenseMapping& mapping, const Matrix& a, Count batch) {
  // Columns are aligned, and not a large power of two apart.
  Count leading = round_up(a.rows, a.rows > 128 ? 32 : 4);
  if (leading % 256 == 0) leading += 32;
  const Count columns = std::min({panel_width(mapping), a.rows, a.columns});
  Matrix workspace = matrix_of(leading, columns, batch, {}, "the scratch", CLFFT_COLUMN_MAJOR);
  workspace.rows = a.rows;
  return workspace;
}

}  // namespace clfft::ops
