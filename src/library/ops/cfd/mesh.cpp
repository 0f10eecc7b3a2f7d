#include "ops/cfd/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clfft::ops::cfd {
namespace {

using Vector = std::array<double, 3>;

double squared(const Vector& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

// Loosely, since files round each side on its own.
bool are_opposite(const Vector& a, const Vector& b) {
  constexpr double slack = 1e-2;
  return squared({a[0] + b[0], a[1] + b[1], a[2] + b[2]}) <= slack * slack * squared(a);
}

// Kernels square the areas. Each test is written so that a NaN fails it.
template <class Real>
void check_sizes(const Cell& cell, Count index) {
  using Limits = std::numeric_limits<Real>;
  const bool positive = cell.volume > 0 && std::isfinite(cell.volume);
  if (!positive)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the volume of cell {} is {}, and must be positive", index, cell.volume);
  double largest = 0;
  for (int face = 0; face < faces; ++face) {
    const double square = squared(cell.normals[face]);
    if (!std::isfinite(square))
      throw Error(CLFFT_INVALID_ARG_VALUE, "the normal of face {} of cell {} is not finite", face, index);
    largest = std::max(largest, square);
  }
  if (largest < Limits::min() || largest > Limits::max())
    throw Error(CLFFT_INVALID_ARG_VALUE, "the largest face of cell {} has the area {}, too {} for this precision",
                index, std::sqrt(largest), largest < 1 ? "small" : "large");
}

void check_face(const Mesh& mesh, Count index, int face) {
  const Cell& cell = mesh[index];
  const std::int32_t across = cell.neighbours[face];
  if (across == CLFFT_WALL || across == CLFFT_FAR_FIELD) return;
  const auto refusal = [&](const std::string& cause) {
    return Error(CLFFT_INVALID_ARG_VALUE, "face {} of cell {} has the neighbour {}, {}", face, index, across, cause);
  };
  if (across < 0 || across >= std::ssize(mesh)) throw refusal(fmt::format("and the last cell is {}", mesh.size() - 1));
  if (across == index) throw refusal("which is the cell itself");
  const Cell& other = mesh[across];
  if (std::ranges::count(other.neighbours, index) < std::ranges::count(cell.neighbours, across))
    throw refusal("which does not name it in return");
  for (int back = 0; back < faces; ++back)
    if (other.neighbours[back] == index && are_opposite(cell.normals[face], other.normals[back])) return;
  throw refusal("whose normal on that face is not the opposite");
}

// Appends the cells that `start` reaches, breadth first, and marks them.
void sweep(const Mesh& mesh, std::int32_t start, char mark, std::vector<char>& marks,
           std::vector<std::int32_t>& order) {
  const auto visit = [&](std::int32_t cell) {
    if (cell < 0 || marks[cell] == mark) return;
    marks[cell] = mark;
    order.push_back(cell);
  };
  std::size_t next = order.size();
  for (visit(start); next < order.size(); ++next)
    for (const std::int32_t cell : mesh[order[next]].neighbours) visit(cell);
}

}  // namespace

Mesh mesh_of(const clfftEuler& euler, Precision precision, const ArrayReader& reader) {
  if (euler.cells < 1 || euler.cells > CLFFT_EULER_MAX_CELLS)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the mesh has {} cells, and must have from 1 to {}", euler.cells,
                CLFFT_EULER_MAX_CELLS);
  const auto volumes = reader.array_at(euler.volumes, euler.cells, "the volumes");
  const auto neighbours = reader.array_at(euler.neighbours, euler.cells * faces, "the neighbours");
  const auto normals = reader.array_at(euler.normals, euler.cells * faces * 3, "the normals");
  Mesh mesh(euler.cells);
  for (Count i = 0; i < std::ssize(mesh); ++i) {
    mesh[i].volume = volumes[i];
    for (int face = 0; face < faces; ++face) {
      mesh[i].neighbours[face] = neighbours[i * faces + face];
      std::copy_n(&normals[(i * faces + face) * 3], 3, mesh[i].normals[face].begin());
    }
    (precision == Precision::f64 ? check_sizes<double> : check_sizes<float>)(mesh[i], i);
  }
  for (Count i = 0; i < std::ssize(mesh); ++i)
    for (int face = 0; face < faces; ++face) check_face(mesh, i, face);
  return mesh;
}

// Cuthill and McKee's order: consecutive cells have nearly consecutive neighbours, at most a front away. The fronts are
// narrowest from a far end of the mesh, which is where a first sweep ends.
std::vector<std::int32_t> local_order(const Mesh& mesh) {
  std::vector<char> marks(mesh.size());
  std::vector<std::int32_t> order, trial;
  order.reserve(mesh.size());
  for (std::int32_t cell = 0; cell < std::ssize(mesh); ++cell) {
    if (marks[cell] != 0) continue;
    sweep(mesh, cell, 1, marks, trial);
    sweep(mesh, trial.back(), 2, marks, order);
  }
  return order;
}

}  // namespace clfft::ops::cfd
