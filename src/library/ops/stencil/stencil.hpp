#pragma once

#include <memory>

#include "ops/matrix.hpp"

namespace clfft::ops {

struct StencilProblem {
  Precision precision = Precision::f32;
  clfftStencilKind kind = CLFFT_WEIGHTS;
  clfftEdge edge = CLFFT_EDGE_CLAMP;
  Count radius_y = 0, radius_x = 0;
  Count steps = 1, batch = 1;
  Matrix in, out;

  [[nodiscard]] Count taps() const { return (2 * radius_y + 1) * (2 * radius_x + 1); }
};

[[nodiscard]] std::unique_ptr<Baked> bake_stencil(const StencilProblem& problem, const Target& target);

}  // namespace clfft::ops
