#include "problems/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <span>

#include "system/error.hpp"

namespace clfft::client {
namespace {

Point operator-(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Face 4 c + k of the mesh lies opposite corner k of cell c.
struct Face {
  Triangle triangle;
  cl_int number;

  friend auto operator<=>(const Face&, const Face&) = default;
};

Face face_of(const Mesh& mesh, std::size_t number) {
  const Tetrahedron& corners = mesh.corners[number / 4];
  Triangle triangle{corners[(number + 1) % 4], corners[(number + 2) % 4], corners[(number + 3) % 4]};
  std::ranges::sort(triangle);
  return {triangle, static_cast<cl_int>(number)};
}

// Both cells of a face take its points in the same order, so their normals are exact opposites.
void measure(Mesh& mesh, const Face& face) {
  const std::size_t number = face.number;
  const Point& origin = mesh.points[face.triangle[0]];
  const Point normal = cross(mesh.points[face.triangle[1]] - origin, mesh.points[face.triangle[2]] - origin);
  const Point inward = mesh.points[mesh.corners[number / 4][number % 4]] - origin;
  const double height = std::inner_product(normal.begin(), normal.end(), inward.begin(), 0.0);
  for (std::size_t axis = 0; axis < 3; ++axis)
    mesh.normals[3 * number + axis] = normal[axis] * (height > 0 ? -0.5 : 0.5);
  if (number % 4 == 0) mesh.volumes[number / 4] = std::abs(height) / 6;
}

void join(Mesh& mesh, std::span<const Face> same, const Boundary& boundary) {
  if (same.size() > 2) {
    throw Error("cells {}, {} and {} all have the face with the points {}", same[0].number / 4, same[1].number / 4,
                same[2].number / 4, fmt::join(same[0].triangle, ", "));
  }
  mesh.neighbours[same.back().number] = same.front().number / 4;
  mesh.neighbours[same.front().number] = same.size() == 2 ? same.back().number / 4 : boundary(same[0].triangle);
}

}  // namespace

clfftEuler Mesh::descriptor() const {
  clfftEuler euler{};
  euler.size = sizeof euler;
  euler.cells = cells();
  euler.volumes = volumes.data();
  euler.neighbours = neighbours.data();
  euler.normals = normals.data();
  return euler;
}

Mesh mesh_of(std::vector<Point> points, std::vector<Tetrahedron> corners, const Boundary& boundary) {
  const std::size_t cells = corners.size();
  Mesh mesh{std::vector<double>(cells), std::vector<cl_int>(4 * cells), std::vector<double>(12 * cells),
            std::move(points), std::move(corners)};
  std::vector<Face> faces(4 * cells);
  for (std::size_t number = 0; number < faces.size(); ++number) measure(mesh, faces[number] = face_of(mesh, number));
  std::ranges::sort(faces);
  for (auto first = faces.begin(); first != faces.end();) {
    const auto end =
        std::find_if(first, faces.end(), [&](const Face& face) { return face.triangle != first->triangle; });
    join(mesh, {first, end}, boundary);
    first = end;
  }
  return mesh;
}

Mesh bump_mesh(std::size_t side, cl_int floor) {
  if (side > longest_bump_side)
    throw Error("a generated mesh has a side of at most {}, not {}", longest_bump_side, side);
  const auto boxes = static_cast<cl_int>(side);
  const cl_int row = boxes + 1, layer = row * row;
  std::vector<Point> points;
  std::vector<Tetrahedron> corners;
  // The floor is y = 0, and its points come first.
  for (cl_int point = 0; point < layer * row; ++point) {
    const cl_int i = point % row, j = point / layer, k = point / row % row;
    const double x = static_cast<double>(i) / boxes, y = static_cast<double>(j) / boxes;
    const double bump = 0.05 * std::pow(std::sin(std::numbers::pi * x), 2);
    points.push_back({x, y + (1 - y) * bump, static_cast<double>(k) / boxes});
    if (std::max({i, j, k}) == boxes) continue;
    // Each path along three edges to the opposite corner is a tetrahedron.
    std::array steps{1, row, layer};
    do {
      corners.push_back({point, point + steps[0], point + steps[0] + steps[1], point + 1 + row + layer});
    } while (std::ranges::next_permutation(steps).found);
  }
  std::shuffle(corners.begin(), corners.end(), std::mt19937_64(side));
  return mesh_of(std::move(points), std::move(corners),
                 [&](const Triangle& face) { return face[2] < layer ? floor : CLFFT_FAR_FIELD; });
}

}  // namespace clfft::client
