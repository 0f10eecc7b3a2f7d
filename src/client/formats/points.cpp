#include "formats/points.hpp"

#include <array>
#include <cstring>

#include "formats/input.hpp"

namespace clfft::client {

Matrix read_binary_points(const std::string& path) {
  const std::string bytes = Input(path).rest({.advice = "; save it as .npy"});
  const std::string name(input_name(path));
  std::array<std::int32_t, 2> sides{};
  if (bytes.size() < sizeof sides) throw Error("{}: it ends within its header of {} bytes", name, sizeof sides);
  std::memcpy(sides.data(), bytes.data(), sizeof sides);
  const auto data = std::as_bytes(std::span(bytes)).subspan(sizeof sides);
  const auto points = static_cast<std::size_t>(sides[0]), features = static_cast<std::size_t>(sides[1]);
  if (sides[0] < 1 || sides[1] < 1 || points * features * sizeof(float) != data.size())
    throw Error("{}: it announces {} points of {} features, and {} bytes follow", name, sides[0], sides[1],
                data.size());
  return {.array = {{'f', sizeof(float)}, {points, features}, {data.begin(), data.end()}}, .name = name};
}

}  // namespace clfft::client
