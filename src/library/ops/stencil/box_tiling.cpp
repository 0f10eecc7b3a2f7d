#include "ops/stencil/box_tiling.hpp"

#include <algorithm>

#include "ops/sizes.hpp"

namespace clfft::ops {
namespace {

constexpr Count walk = 12;                 // periods; a walk reads one more than it writes
constexpr Count windows_in_a_line = 8;     // if the row is that long; a line stages one more than it writes
constexpr Count least_line_length = 3840;  // likewise

namespace gpu {
constexpr Count column_threads = 128;
constexpr Count chunk_bytes = 128;  // held twice in a work-item's registers
constexpr Count most_row_threads = 512;
constexpr Count least_run = 15;
constexpr Count most_run_bytes = 320;
constexpr Count warp = 32;
}  // namespace gpu

namespace cpu {
constexpr Count chunk_rows = 32;
constexpr Count strip_bytes = 4096;
constexpr Count group_pixels = 16384;
}  // namespace cpu

BoxWindow window_of(Count radius, Count size, clfftEdge edge) {
  if (edge == CLFFT_EDGE_WRAP) return {radius % size, 2 * (radius / size)};
  const Count kept = std::min(radius, size - 1);
  return {kept, edge == CLFFT_EDGE_CLAMP ? radius - kept : 0};
}

}  // namespace

ColumnTiling column_tiling(const FilterShape& shape, const DeviceInfo& device) {
  const Count bytes = scalar_bytes(shape.precision);
  const Count lanes = lanes_of(shape, device);
  ColumnTiling tiling{.window = window_of(shape.radius_y, shape.rows, shape.edge)};
  const Count height = tiling.window.length();
  const Count line = scratch_line_bytes / bytes;
  tiling.pitch = round_up(shape.columns, shape.columns >= 4 * line ? line : lanes);
  if (device.is_cpu) {
    // The suffixes of a strip share local memory with two more lines.
    const Count vectors = device.local_bytes / (bytes * lanes);
    tiling.chunk_rows = even_part(height, std::clamp<Count>(vectors - 2, 1, cpu::chunk_rows));
    const Count most = std::clamp<Count>(vectors / (tiling.chunk_rows + 2), 1, cpu::strip_bytes / (bytes * lanes));
    tiling.strip = even_part(tiling.pitch / lanes, most) * lanes;
  } else {
    tiling.chunk_rows = even_part(height, gpu::chunk_bytes / bytes);
    tiling.threads = std::min(gpu::column_threads, device.max_group_size);
  }
  tiling.chunks = ceil_div(height, tiling.chunk_rows);
  tiling.periods = ceil_div(shape.rows, height);
  tiling.walk = even_part(tiling.periods, walk);
  tiling.walks = ceil_div(tiling.periods, tiling.walk);
  return tiling;
}

std::optional<RowTiling> row_tiling(const FilterShape& shape, const DeviceInfo& device) {
  const Count bytes = scalar_bytes(shape.precision);
  const Count lanes = lanes_of(shape, device);
  const Count local_pixels = device.local_bytes / bytes;
  RowTiling tiling{.window = window_of(shape.radius_x, shape.columns, shape.edge)};
  const bool sums_whole_row = shape.edge == CLFFT_EDGE_WRAP && tiling.window.excess > 0;
  const Count halo = std::max(tiling.window.length(), sums_whole_row ? shape.columns : 0) - 1;
  const Count whole = shape.columns + halo;
  const Count wanted = std::min(whole, std::max(least_line_length, windows_in_a_line * halo));

  // A CPU keeps two lines, with a margin for whole vectors. A GPU keeps one, and two sums for each work-item.
  Count capacity = (local_pixels / 2 / lanes - 3) * lanes;
  if (!device.is_cpu) {
    const Count most_threads = std::min(gpu::most_row_threads, device.max_group_size);
    tiling.run =
        std::clamp(ceil_div(wanted, most_threads), std::min(gpu::least_run, whole), gpu::most_run_bytes / bytes - 1) |
        1;
    tiling.threads = std::clamp<Count>((local_pixels - tiling.run) / (tiling.run + 2), 1, most_threads);
    capacity = tiling.threads * tiling.run;
  }
  if (capacity < std::min(whole, 2 * halo + 1)) return {};
  tiling.segment = even_part(shape.columns, std::min(capacity, wanted) - halo);
  tiling.segments = ceil_div(shape.columns, tiling.segment);

  const Count rows = shape.batch * shape.rows;
  if (device.is_cpu) {
    tiling.line_length = (ceil_div(tiling.segment + halo, lanes) + 3) * lanes;
    tiling.lines = std::clamp<Count>(cpu::group_pixels / tiling.line_length, 1, rows);
    return tiling;
  }
  Count runs = ceil_div(tiling.segment + halo, tiling.run);
  tiling.lines = std::clamp<Count>(std::min(capacity, least_line_length) / (runs * tiling.run), 1, rows);
  if (tiling.lines == 1) runs = std::min(round_up(runs, gpu::warp), tiling.threads);
  tiling.line_length = runs * tiling.run;
  tiling.threads = runs * tiling.lines;
  return tiling;
}

bool box_fits(const FilterShape& shape, const DeviceInfo& device) { return row_tiling(shape, device).has_value(); }

}  // namespace clfft::ops
