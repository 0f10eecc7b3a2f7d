#pragma once

#include <clFFT.ops.h>

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

#include "problems/elements.hpp"

namespace clfft::client {

using Point = std::array<double, 3>;

// Cells in the arrays that clfftEuler takes, and their corners where those are known.
struct Mesh {
  std::vector<double> volumes;
  std::vector<cl_int> neighbours;
  std::vector<double> normals;
  std::vector<Point> points;
  std::vector<Element> elements;
  std::size_t faces = 4;    // The most of any cell.
  bool tetrahedral = true;  // Only then is the classic step the default.

  [[nodiscard]] std::size_t cells() const { return volumes.size(); }
  // With all else at its default. It points into this mesh.
  [[nodiscard]] clfftEuler descriptor() const;
};

// Says whether a face of one cell alone is CLFFT_WALL or CLFFT_FAR_FIELD.
using Boundary = std::function<cl_int(const FaceKey& face)>;

// The elements must all have two dimensions or all three, and corners that are in range. Each may be mirrored.
[[nodiscard]] Mesh mesh_of(std::vector<Point> points, std::vector<Element> elements, const Boundary& boundary);

// A unit cube with a bump on its floor, cut into side^3 boxes of six tetrahedra. The cells come in no useful order.
[[nodiscard]] Mesh bump_mesh(std::size_t side, cl_int floor = CLFFT_WALL);
[[nodiscard]] constexpr std::size_t bump_cells(std::size_t side) { return 6 * side * side * side; }
inline constexpr std::size_t longest_bump_side = 355;
static_assert(bump_cells(longest_bump_side) <= CLFFT_EULER_MAX_CELLS);

}  // namespace clfft::client
