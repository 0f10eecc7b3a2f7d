#include "ops/cfd/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clfft::ops::cfd {
namespace {

double squared(const Vector& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

// Loosely, since files round each side on its own.
bool are_opposite(const Vector& a, const Vector& b) {
  constexpr double slack = 1e-2;
  return squared({a[0] + b[0], a[1] + b[1], a[2] + b[2]}) <= slack * slack * squared(a);
}

// Kernels square the areas. Each test is written so that a NaN fails it.
template <class Real>
void check_areas(std::span<const Vector> normals, Count index) {
  using Limits = std::numeric_limits<Real>;
  double largest = 0;
  for (std::size_t face = 0; face < normals.size(); ++face) {
    const double square = squared(normals[face]);
    if (!std::isfinite(square))
      throw Error(CLFFT_INVALID_ARG_VALUE, "the normal of face {} of cell {} is not finite", face, index);
    largest = std::max(largest, square);
  }
  if (largest < Limits::min() || largest > Limits::max())
    throw Error(CLFFT_INVALID_ARG_VALUE, "the largest face of cell {} has the area {}, too {} for this precision",
                index, std::sqrt(largest), largest < 1 ? "small" : "large");
}

double classic_step_scale(double volume, Count index) {
  const bool positive = volume > 0 && std::isfinite(volume);
  if (!positive)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the volume of cell {} is {}, and must be positive", index, volume);
  return 0.5 / std::sqrt(volume);
}

// Waves of speed w cross a cell of volume V and surface A in the time 2 V / (w A). An iteration advances by half its
// step size s, in units of time over volume, so s w = 4 cfl / A. The volume cancels.
double courant_step_scale(std::span<const Vector> normals, double cfl) {
  double surface = 0;
  for (const Vector& normal : normals) surface += std::sqrt(squared(normal));
  return 4 * cfl / surface;
}

void check_face(const Mesh& mesh, Count index, Count face) {
  const std::int32_t across = mesh.neighbours_of(index)[face];
  if (across == CLFFT_WALL || across == CLFFT_FAR_FIELD) return;
  const auto refusal = [&](const std::string& cause) {
    return Error(CLFFT_INVALID_ARG_VALUE, "face {} of cell {} has the neighbour {}, {}", face, index, across, cause);
  };
  if (across < 0 || across >= mesh.cells()) throw refusal(fmt::format("and the last cell is {}", mesh.cells() - 1));
  if (across == index) throw refusal("which is the cell itself");
  const std::span<const std::int32_t> theirs = mesh.neighbours_of(across);
  if (std::ranges::count(theirs, index) < std::ranges::count(mesh.neighbours_of(index), across))
    throw refusal("which does not name it in return");
  for (Count back = 0; back < mesh.faces; ++back)
    if (theirs[back] == index && are_opposite(mesh.normals_of(index)[face], mesh.normals_of(across)[back])) return;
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
    for (const std::int32_t cell : mesh.neighbours_of(order[next])) visit(cell);
}

}  // namespace

Mesh::Mesh(const clfftEuler& euler, double cfl, Precision precision, const ArrayReader& reader)
    : faces(euler.faces == 0 ? 4 : static_cast<Count>(euler.faces)) {
  if (faces < 3 || faces > CLFFT_EULER_MAX_FACES)
    throw Error(CLFFT_INVALID_ARG_VALUE, "a cell has {} faces, and must have from 3 to {}", euler.faces,
                CLFFT_EULER_MAX_FACES);
  if (euler.cells < 1 || euler.cells > CLFFT_EULER_MAX_CELLS)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the mesh has {} cells, and must have from 1 to {}", euler.cells,
                CLFFT_EULER_MAX_CELLS);
  const auto volumes = cfl > 0 ? std::span<const double>() : reader.array_at(euler.volumes, euler.cells, "the volumes");
  const auto across = reader.array_at(euler.neighbours, euler.cells * faces, "the neighbours");
  const auto components = reader.array_at(euler.normals, across.size() * 3, "the normals");
  neighbours.assign(across.begin(), across.end());
  normals.resize(across.size());
  for (std::size_t face = 0; face < normals.size(); ++face) {
    std::copy_n(&components[3 * face], 3, normals[face].begin());
    flat = flat && normals[face][2] == 0;
  }
  step_scales.resize(euler.cells);
  for (Count i = 0; i < cells(); ++i) {
    step_scales[i] = cfl > 0 ? courant_step_scale(normals_of(i), cfl) : classic_step_scale(volumes[i], i);
    (precision == Precision::f64 ? check_areas<double> : check_areas<float>)(normals_of(i), i);
  }
  for (Count i = 0; i < cells(); ++i)
    for (Count face = 0; face < faces; ++face) check_face(*this, i, face);
}

// Cuthill and McKee's order: consecutive cells have nearly consecutive neighbours, at most a front away. The fronts are
// narrowest from a far end of the mesh, which is where a first sweep ends.
std::vector<std::int32_t> local_order(const Mesh& mesh) {
  std::vector<char> marks(mesh.cells());
  std::vector<std::int32_t> order, trial;
  order.reserve(mesh.cells());
  for (std::int32_t cell = 0; cell < mesh.cells(); ++cell) {
    if (marks[cell] != 0) continue;
    sweep(mesh, cell, 1, marks, trial);
    sweep(mesh, trial.back(), 2, marks, order);
  }
  return order;
}

}  // namespace clfft::ops::cfd
