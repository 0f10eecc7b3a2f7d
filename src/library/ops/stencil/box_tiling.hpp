#pragma once

#include <optional>

#include "ops/stencil/filter.hpp"

// How the kernels of a box divide their work. box_shared.cl explains the terms.
namespace clfft::ops {

// A window along one axis, cut down to the image.
struct BoxWindow {
  Count radius = 0;
  Count excess = 0;

  [[nodiscard]] Count length() const { return 2 * radius + 1; }
};

struct ColumnTiling {
  BoxWindow window;
  Count chunk_rows = 1, chunks = 1, periods = 1;
  Count walk = 1, walks = 1;
  Count pitch = 1;  // of the arrays in scratch
  Count strip = 1;  // the columns of a work-item
  Count threads = 1;

  [[nodiscard]] bool has_middles() const { return chunks > 1 || window.excess > 0; }
};

struct RowTiling {
  BoxWindow window;
  Count segment = 1, segments = 1;  // of the results of a row
  Count line_length = 1;            // the pixels staged for one segment
  Count lines = 1;                  // the segments of a group
  Count run = 1;
  Count threads = 1;
};

[[nodiscard]] ColumnTiling column_tiling(const FilterShape& shape, const DeviceInfo& device);

// Nothing where local memory holds neither a whole row nor two windows.
[[nodiscard]] std::optional<RowTiling> row_tiling(const FilterShape& shape, const DeviceInfo& device);

}  // namespace clfft::ops
