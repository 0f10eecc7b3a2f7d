#pragma once

#include <clFFT.ops.h>

#include <array>
#include <vector>

#include "ops/names.hpp"

namespace clfft::ops::cfd {

inline constexpr int faces = 4;

struct Cell {
  double volume;
  std::array<std::int32_t, faces> neighbours;
  std::array<std::array<double, 3>, faces> normals;
};

using Mesh = std::vector<Cell>;

// Refuses, with the cell and the face, whatever a kernel could not rely on.
[[nodiscard]] Mesh mesh_of(const clfftEuler& euler, Precision precision, const ArrayReader& reader);

// The cells in an order that keeps neighbours close.
[[nodiscard]] std::vector<std::int32_t> local_order(const Mesh& mesh);

}  // namespace clfft::ops::cfd
