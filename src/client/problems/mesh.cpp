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

// Face k of cell c has the number c faces + k.
struct Face {
  FaceKey key;
  cl_int number;

  friend auto operator<=>(const Face&, const Face&) = default;
};

struct Facet {
  FaceKey key;
  Point normal;  // As long as the face is large.
  Point anchor;  // In the plane of the face; if that is warped, in the plane that leaves as much volume on each side.
  bool is_plane;
};

// Both cells of a face start at its lowest point and go the same way round, so their normals are exact opposites.
Facet facet_of(const std::vector<Point>& points, const Element& element, std::string_view corners) {
  FaceKey storage{};
  const std::span ring = std::span(storage).first(corners.size());
  std::ranges::transform(corners, ring.begin(), [&](char digit) { return element.points[digit - '0']; });
  const auto at = [&](std::size_t i) -> const Point& { return points[ring[i]]; };
  if (ring.size() == 2) return {key_of(ring), cross(at(1) - at(0), {0, 0, 1}), at(0), true};

  std::ranges::rotate(ring, std::ranges::min_element(ring));
  const bool reversed = ring[1] > ring.back();
  if (reversed) std::ranges::reverse(ring.subspan(1));
  const bool triangle = ring.size() == 3;
  Facet facet{key_of(ring), triangle ? cross(at(1) - at(0), at(2) - at(0)) : cross(at(2) - at(0), at(3) - at(1)), at(0),
              triangle};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    facet.normal[axis] *= reversed ? -0.5 : 0.5;
    if (!triangle) facet.anchor[axis] = (at(0)[axis] + at(1)[axis] + at(2)[axis] + at(3)[axis]) / 4;
  }
  return facet;
}

// The volume is that of the cones from the first corner to each face. It comes out negative for a mirrored element,
// whose normals then point inwards.
void measure(Mesh& mesh, std::size_t cell, std::vector<Face>& faces) {
  const Element& element = mesh.elements[cell];
  const std::size_t first = cell * mesh.faces, count = element.shape->face_count();
  double sum = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const std::string_view corners = element.shape->faces[k];
    const Facet facet = facet_of(mesh.points, element, corners);
    faces.push_back({facet.key, static_cast<cl_int>(first + k)});
    std::ranges::copy(facet.normal, &mesh.normals[3 * (first + k)]);
    if (facet.is_plane && corners.find('0') != std::string_view::npos) continue;
    const Point outward = facet.anchor - mesh.points[element.points[0]];
    sum += std::inner_product(facet.normal.begin(), facet.normal.end(), outward.begin(), 0.0);
  }
  if (sum == 0) throw Error("the volume of cell {} is 0: its corners lie flat or cross over", cell);
  mesh.volumes[cell] = std::abs(sum) / static_cast<double>(element.shape->dimensions);
  if (sum < 0)
    for (double& component : std::span(mesh.normals).subspan(3 * first, 3 * count)) component = -component;
}

void join(Mesh& mesh, std::span<const Face> same, const Boundary& boundary) {
  const auto cell_of = [&](const Face& face) { return face.number / static_cast<cl_int>(mesh.faces); };
  const FaceKey& key = same[0].key;
  if (same.size() > 2) {
    const std::vector<cl_int> points(std::make_reverse_iterator(std::ranges::find(key, -1)), key.rend());
    throw Error("cells {}, {} and {} all have the face with the points {}", cell_of(same[0]), cell_of(same[1]),
                cell_of(same[2]), fmt::join(points, ", "));
  }
  mesh.neighbours[same.back().number] = cell_of(same.front());
  mesh.neighbours[same.front().number] = same.size() == 2 ? cell_of(same.back()) : boundary(key);
}

}  // namespace

clfftEuler Mesh::descriptor() const {
  clfftEuler euler{};
  euler.size = sizeof euler;
  euler.cells = cells();
  euler.volumes = volumes.data();
  euler.neighbours = neighbours.data();
  euler.normals = normals.data();
  euler.faces = tetrahedral ? 0 : faces;
  return euler;
}

Mesh mesh_of(std::vector<Point> points, std::vector<Element> elements, const Boundary& boundary) {
  const std::size_t cells = elements.size();
  Mesh mesh{std::vector<double>(cells), {}, {}, std::move(points), std::move(elements), 0};
  for (const Element& element : mesh.elements) {
    mesh.faces = std::max(mesh.faces, element.shape->face_count());
    mesh.tetrahedral = mesh.tetrahedral && element.shape == &shapes::tetrahedron;
  }
  mesh.neighbours.assign(cells * mesh.faces, CLFFT_WALL);
  mesh.normals.resize(3 * cells * mesh.faces);
  std::vector<Face> faces;
  faces.reserve(cells * mesh.faces);
  for (std::size_t cell = 0; cell < cells; ++cell) measure(mesh, cell, faces);
  std::ranges::sort(faces);
  for (auto first = faces.begin(); first != faces.end();) {
    const auto end = std::find_if(first, faces.end(), [&](const Face& face) { return face.key != first->key; });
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
  std::vector<Element> elements;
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
      elements.push_back(
          {&shapes::tetrahedron, {point, point + steps[0], point + steps[0] + steps[1], point + 1 + row + layer}});
    } while (std::ranges::next_permutation(steps).found);
  }
  std::shuffle(elements.begin(), elements.end(), std::mt19937_64(side));
  return mesh_of(std::move(points), std::move(elements),
                 [&](const FaceKey& face) { return face[0] < layer ? floor : CLFFT_FAR_FIELD; });
}

}  // namespace clfft::client
