#pragma once

#include "ops/cfd/mesh.hpp"

namespace clfft::ops::cfd {

struct Flow {
  Precision precision;
  Mesh mesh;
  double mach, radians, tolerance;
  bool given_state;
};

[[nodiscard]] std::unique_ptr<Baked> bake_solver(const Flow& flow, const Target& target);

}  // namespace clfft::ops::cfd
