#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fft/kernel/port.hpp"
#include "fft/tile.hpp"
#include "fft/view.hpp"

namespace clfft::fft {

// One element that a step holds, named by the sweep's coordinates. The mask tells whether it exists.
struct Point {
  std::vector<codegen::Index> coordinates;  // along each dimension of the sweep
  codegen::Mask mask;
};

[[nodiscard]] codegen::Index index_of(const Strides& strides, const Point& point);

// Splits a number into digits, least significant first, and sums each times its stride. The last takes what is left.
[[nodiscard]] codegen::Index offset_of(codegen::Block& block, codegen::Index number, std::span<const Digit> digits);

// A view bound to a kernel's parameters.
struct BoundView {
  const View* view = nullptr;
  Port port;
  // Multiply the real and the imaginary parts at the transform's boundary. A backward transform is a forward one
  // between two conjugations, so these carry the direction as well as the scale.
  std::optional<codegen::Real> real_gain, imaginary_gain;

  [[nodiscard]] codegen::Values read(codegen::Block& block, const std::vector<Point>& points) const;
  void write(codegen::Block& block, const std::vector<Point>& points, const codegen::Values& values) const;
};

}  // namespace clfft::fft
