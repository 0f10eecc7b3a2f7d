#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

// The shapes of a mesh's cells and faces, numbered and with their corners ordered as in VTK, and so in SU2.
namespace clfft::client {

struct ElementShape {
  std::size_t type;
  std::string_view name;
  std::size_t dimensions, corners;
  // Each face's corners, as digits. All run the same way round as seen from outside.
  std::array<std::string_view, 6> faces;

  [[nodiscard]] constexpr std::size_t face_count() const { return std::ranges::find(faces, "") - faces.begin(); }
};

namespace shapes {
inline constexpr ElementShape line{3, "line", 1, 2, {}};
inline constexpr ElementShape triangle{5, "triangle", 2, 3, {"01", "12", "20"}};
inline constexpr ElementShape quadrilateral{9, "quadrilateral", 2, 4, {"01", "12", "23", "30"}};
inline constexpr ElementShape tetrahedron{10, "tetrahedron", 3, 4, {"123", "032", "013", "021"}};
inline constexpr ElementShape hexahedron{12, "hexahedron", 3, 8, {"0321", "4567", "0154", "1265", "2376", "3047"}};
inline constexpr ElementShape prism{13, "prism", 3, 6, {"021", "345", "0143", "1254", "2035"}};
inline constexpr ElementShape pyramid{14, "pyramid", 3, 5, {"0321", "014", "124", "234", "304"}};
inline constexpr std::array all{&line, &triangle, &quadrilateral, &tetrahedron, &hexahedron, &prism, &pyramid};
}  // namespace shapes

struct Element {
  const ElementShape* shape;
  std::array<std::int32_t, 8> points;

  [[nodiscard]] std::span<const std::int32_t> corners() const { return std::span(points).first(shape->corners); }
};

// A face's points in falling order, and then -1: the same from both of its sides.
using FaceKey = std::array<std::int32_t, 4>;

[[nodiscard]] inline FaceKey key_of(std::span<const std::int32_t> points) {
  FaceKey key{-1, -1, -1, -1};
  std::ranges::copy(points, key.begin());
  std::ranges::sort(key, std::greater());
  return key;
}

}  // namespace clfft::client
