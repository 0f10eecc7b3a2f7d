#pragma once

#include <clFFT.ops.h>

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

namespace clfft::client {

using Point = std::array<double, 3>;
using Triangle = std::array<cl_int, 3>;  // Of points, in rising order.
using Tetrahedron = std::array<cl_int, 4>;

// Cells of four faces, in the arrays that clfftEuler takes, and their corners where those are known.
struct Mesh {
  std::vector<double> volumes;
  std::vector<cl_int> neighbours;
  std::vector<double> normals;
  std::vector<Point> points;
  std::vector<Tetrahedron> corners;

  [[nodiscard]] std::size_t cells() const { return volumes.size(); }
  // With all else at its default. It points into this mesh.
  [[nodiscard]] clfftEuler descriptor() const;
};

// Says whether a face of one cell alone is CLFFT_WALL or CLFFT_FAR_FIELD.
using Boundary = std::function<cl_int(const Triangle& face)>;

// The corners must be in range, and may be in any order.
[[nodiscard]] Mesh mesh_of(std::vector<Point> points, std::vector<Tetrahedron> corners, const Boundary& boundary);

// A unit cube with a bump on its floor, cut into side^3 boxes of six tetrahedra. The cells come in no useful order.
[[nodiscard]] Mesh bump_mesh(std::size_t side, cl_int floor = CLFFT_WALL);
[[nodiscard]] constexpr std::size_t bump_cells(std::size_t side) { return 6 * side * side * side; }
inline constexpr std::size_t longest_bump_side = 355;
static_assert(bump_cells(longest_bump_side) <= CLFFT_EULER_MAX_CELLS);

}  // namespace clfft::client
