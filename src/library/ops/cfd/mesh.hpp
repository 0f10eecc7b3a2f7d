#pragma once

#include <clFFT.ops.h>

#include <array>
#include <span>
#include <vector>

#include "ops/names.hpp"

namespace clfft::ops::cfd {

using Vector = std::array<double, 3>;

// The checked mesh of a clfftEuler.
struct Mesh {
  // Refuses, with the cell and the face, whatever a kernel could not rely on. A `cfl` of 0 takes the classic step.
  Mesh(const clfftEuler& euler, double cfl, Precision precision, const ArrayReader& reader);

  [[nodiscard]] Count cells() const { return std::ssize(step_scales); }
  [[nodiscard]] std::span<const std::int32_t> neighbours_of(Count cell) const {
    return std::span(neighbours).subspan(cell * faces, faces);
  }
  [[nodiscard]] std::span<const Vector> normals_of(Count cell) const {
    return std::span(normals).subspan(cell * faces, faces);
  }

  Count faces;  // of each cell
  std::vector<std::int32_t> neighbours;
  std::vector<Vector> normals;
  std::vector<double> step_scales;  // each cell's step size times its fastest wave speed
  bool flat = true;                 // no normal has a component along z
};

// The cells in an order that keeps neighbours close.
[[nodiscard]] std::vector<std::int32_t> local_order(const Mesh& mesh);

}  // namespace clfft::ops::cfd
