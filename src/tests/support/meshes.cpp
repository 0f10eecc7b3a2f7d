#include "support/meshes.hpp"

#include <cmath>

namespace clfft::test {
namespace {

using client::Element, client::Point;
namespace shapes = client::shapes;

// Points by z, then y, then x. The floor is y = 0.
std::vector<Point> lattice(cl_int side, cl_int layers) {
  std::vector<Point> points;
  for (cl_int k = 0; k < layers; ++k) {
    for (cl_int j = 0; j <= side; ++j) {
      for (cl_int i = 0; i <= side; ++i) {
        const double x = 1.0 * i / side, y = 1.0 * j / side, z = 1.0 * k / side;
        points.push_back({x, y + (1 - y) * 0.05 * std::pow(std::sin(3 * x + z), 2), z});
      }
    }
  }
  return points;
}

client::Boundary floor_of(cl_int side, cl_int floor) {
  return [=](const client::FaceKey& face) {
    const auto is_low = [&](cl_int point) { return point < 0 || point / (side + 1) % (side + 1) == 0; };
    return std::ranges::all_of(face, is_low) ? floor : CLFFT_FAR_FIELD;
  };
}

// A pyramid on each face. On the boundary, two tetrahedra can take the place of the first.
void split(const Element& box, bool on_boundary, std::vector<Point>& points, std::vector<Element>& elements) {
  const auto top = static_cast<cl_int>(points.size());
  Point centre{};
  for (const cl_int corner : box.corners())
    for (std::size_t axis = 0; axis < 3; ++axis) centre[axis] += points[corner][axis] / 8;
  points.push_back(centre);
  for (const std::string_view face : box.shape->faces) {
    const auto at = [&](int i) { return box.points[face[i] - '0']; };
    if (on_boundary && face == box.shape->faces[0]) {
      elements.push_back({&shapes::tetrahedron, {at(0), at(1), at(2), top}});
      elements.push_back({&shapes::tetrahedron, {at(0), at(3), at(2), top}});
    } else {
      elements.push_back({&shapes::pyramid, {at(0), at(1), at(2), at(3), top}});
    }
  }
}

}  // namespace

client::Mesh flat_mesh(cl_int side, bool quadrilaterals, cl_int floor) {
  std::vector<Element> elements;
  for (cl_int box = 0; box < side * side; ++box) {
    const cl_int a = box + box / side, b = a + 1, c = b + side + 1, d = c - 1;
    if (quadrilaterals && box % 3 == 0)
      elements.push_back({&shapes::quadrilateral, {a, b, c, d}});
    else
      elements.insert(elements.end(), {{&shapes::triangle, {a, b, c}}, {&shapes::triangle, {a, d, c}}});
  }
  return client::mesh_of(lattice(side, 1), elements, floor_of(side, floor));
}

client::Mesh mixed_mesh(cl_int side, cl_int floor) {
  const cl_int layer = (side + 1) * (side + 1);
  std::vector<Point> points = lattice(side, side + 1);
  std::vector<Element> elements;
  for (cl_int box = 0; box < side * side * side; ++box) {
    const cl_int column = box % (side * side), k = box / (side * side);
    const cl_int a = k * layer + column + column / side, b = a + 1, c = b + side + 1, d = c - 1;
    const Element whole{&shapes::hexahedron, {a, b, c, d, a + layer, b + layer, c + layer, d + layer}};
    if (column % 3 == 1) {
      for (const cl_int middle : {b, d})
        elements.push_back({&shapes::prism, {a, middle, c, a + layer, middle + layer, c + layer}});
    } else if (column % 3 == 2) {
      split(whole, k == 0, points, elements);
    } else {
      elements.push_back(whole);
    }
  }
  return client::mesh_of(points, elements, floor_of(side, floor));
}

}  // namespace clfft::test
