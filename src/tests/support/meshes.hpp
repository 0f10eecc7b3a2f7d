#pragma once

#include "problems/mesh.hpp"

// Meshes of other cells than tetrahedra, over the bump of client::bump_mesh(). `floor` is the kind of that boundary.
namespace clfft::test {

// Triangles and quadrilaterals, or else triangles alone.
[[nodiscard]] client::Mesh flat_mesh(cl_int side, bool quadrilaterals = true, cl_int floor = CLFFT_WALL);

// All four solids, with faces that are not plane. The side is at least 2.
[[nodiscard]] client::Mesh mixed_mesh(cl_int side, cl_int floor = CLFFT_WALL);

}  // namespace clfft::test
