#pragma once

#include <span>
#include <vector>

#include "fft/kernel/array_access.hpp"
#include "fft/tile.hpp"

namespace clfft::fft {

// One element that a step holds, named by the sweep's coordinates. It is read or written where both masks hold.
struct Point {
  std::vector<codegen::Index> coordinates;  // along each dimension of the sweep
  codegen::Mask in_array;                   // its column: the last tile may reach past the array
  codegen::Mask wanted;
};

[[nodiscard]] codegen::Index index_of(const Strides& strides, const Point& point);

// Splits a number into digits, least significant first, and sums each times its stride. The last takes what is left.
[[nodiscard]] codegen::Index offset_of(codegen::Block& block, codegen::Index number, std::span<const Digit> digits);

// A view bound to a kernel's parameters.
struct BoundView {
  const View* view = nullptr;
  BoundArray array;
  // With a carry: the number of a point's column in its tile is index_of() these, less that of the tile's origin.
  Strides columns;
  codegen::Index first_column;

  [[nodiscard]] codegen::Values read(codegen::Block& block, const std::vector<Point>& points) const;
  void write(codegen::Block& block, const std::vector<Point>& points, const codegen::Values& values) const;
};

}  // namespace clfft::fft
