#include "bench/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <utility>

#include "bench/request.hpp"
#include "system/error.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {

Shape shape_named(const std::string& group, const std::string& name) {
  const std::size_t at = name.find('@');
  Shape shape{group, parse_shape(name.substr(0, at)), at != std::string::npos};
  if (shape.has_batch) shape.problem.batch = number_in(name.substr(at + 1), 1, std::size_t{1} << 40U, "a batch");
  return shape;
}

std::vector<Shape> shapes_of_group(const std::string& group) {
  const std::vector<std::pair<std::string, std::vector<const char*>>> benchmark_set{
      {"pow2",
       {"c2c:f32:64", "c2c:f32:256", "c2c:f32:1024", "c2c:f32:4096", "c2c:f32:8192", "c2c:f32:16384", "c2c:f64:1024",
        "c2c:f64:4096"}},
      {"large", {"c2c:f32:65536", "c2c:f32:1048576", "c2c:f32:16777216", "c2c:f64:1048576"}},
      {"smooth",
       {"c2c:f32:100", "c2c:f32:1000", "c2c:f32:1001", "c2c:f32:2187", "c2c:f32:6000", "c2c:f32:44100",
        "c2c:f32:1000000", "c2c:f64:3000"}},
      {"prime", {"c2c:f32:17", "c2c:f32:127", "c2c:f32:1009", "c2c:f32:4093", "c2c:f32:65537", "c2c:f64:1009"}},
      {"real",
       {"r2c:f32:1024", "r2c:f32:4096", "r2c:f32:48000", "r2c:f32:1920x1080", "r2c:f32:96x96x96",
        "r2c:f64:256x256x256"}},
      {"multi",
       {"c2c:f32:64x64", "c2c:f32:512x512", "c2c:f32:4096x4096", "c2c:f32:32x32x32", "c2c:f32:256x256x256",
        "c2c:f64:128x128x128"}}};

  std::vector<Shape> shapes;
  std::string known;
  for (const auto& [name, members] : benchmark_set) {
    known += name + ", ";
    if (group != name && group != "all") continue;
    for (const char* member : members) shapes.push_back({name, parse_shape(member)});
  }
  if (shapes.empty()) throw Error("there is no group '{}'; the groups are {}and all", group, known);
  return shapes;
}

std::vector<Shape> sweep_shapes(std::size_t count, std::uint64_t seed) {
  constexpr std::size_t most = 10000;
  if (count > most) throw Error("--sweep takes at most {} lengths", most);
  // The standard fixes this generator's sequence, but not that of its distributions.
  std::mt19937_64 generator(seed);
  std::set<std::size_t> lengths;
  while (lengths.size() < count) {
    const double uniform = static_cast<double>(generator()) * 0x1p-64;
    lengths.insert(static_cast<std::size_t>(std::round(std::exp2(1 + 19 * uniform))));
  }
  std::vector<Shape> shapes;
  shapes.reserve(count);
  for (const std::size_t length : lengths) shapes.push_back({"sweep", {.lengths = {length}}});
  return shapes;
}

std::size_t signal_bytes(const Problem& problem) {
  return checked_product(problem.points(), (problem.kind == Kind::c2c ? 2 : 1) * problem.scalar_bytes());
}

Problem filling(const Problem& problem, std::size_t bytes) {
  return problem.with_batch(std::max<std::size_t>(1, bytes / signal_bytes(problem)));
}

}  // namespace clfft::client::bench
