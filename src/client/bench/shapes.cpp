#include "bench/shapes.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <random>
#include <set>
#include <span>
#include <utility>

#include "bench/request.hpp"
#include "system/error.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

// Work of the size that programs bring. Each batch is the same on every device.
constexpr std::array application_shapes{
    // Meshes of particle and fluid codes.
    "r2c:f32:48x48x48@1", "c2r:f32:48x48x48@1", "r2c:f32:84x84x84@1", "c2r:f32:84x84x84@1", "r2c:f32:128x128x144@1",
    "c2r:f32:128x128x144@1", "r2c:f64:128x128x128@1", "c2c:f32:64x64x64@1,inplace",
    // Imaging.
    "c2c:f32:512x512@1", "c2c:f64:256x256@1", "r2c:f32:1280x1024@1", "c2r:f32:1280x1024@1", "r2c:f32:256x256x128@1",
    "c2c:f32:128x128@200,inplace", "c2c:f32:256x256@40", "r2c:f32:128x128@512", "c2c:f32:2048@2048,columns",
    // Receivers and spectrometers.
    "c2c:f32:2048@4", "c2c:f32:8192@1", "c2c:f32:131072@1", "c2c:f32:524288@1", "c2c:f64:65536@1", "r2c:f32:65536@64",
    "r2c:f32:20000000@1", "c2c:f32:4096@512,inplace",
    // Frames of sound, and records of any length.
    "r2c:f32:512@3000", "c2r:f32:1024@1000", "r2c:f32:1001@4000", "r2c:f32:480000@1", "c2c:f32:5003@1",
    "c2c:f32:100003@1"};

}  // namespace

std::string Shape::name() const {
  return shape_name(problem) + (has_batch ? fmt::format("@{}", problem.batch) : "") +
         (arrangement.in_place ? ",inplace" : "") + (arrangement.columns ? ",columns" : "");
}

Shape shape_named(const std::string& group, const std::string& name) {
  const auto bad = [&](const std::string& cause) {
    return Error("shape '{}': {}; write it like c2c:f32:1024@8 or c2c:f32:64x32@8,inplace,columns", name, cause);
  };
  const Words parts = split(boost::trim_copy(boost::to_lower_copy(name)), ',');
  const Words sizes = split(parts[0], '@');
  if (sizes.size() > 2) throw bad("it has more than one batch");
  Shape shape{group, parse_shape(boost::trim_copy(sizes[0])), sizes.size() == 2};
  if (shape.has_batch) shape.problem.batch = number_in(boost::trim_copy(sizes[1]), 1, std::size_t{1} << 40U, "a batch");

  auto& [in_place, columns] = shape.arrangement;
  for (const std::string& part : std::span(parts).subspan(1)) {
    const std::string word = boost::trim_copy(part);
    if (word != "inplace" && word != "columns") throw bad(fmt::format("'{}' is neither inplace nor columns", word));
    (word == "inplace" ? in_place : columns) = true;
  }
  if (in_place && columns && shape.problem.kind != Kind::c2c)
    throw bad("real columns cannot be in place, since each one's spectrum would overwrite others");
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
  if (group == "applications") {
    for (const char* member : application_shapes) shapes.push_back(shape_named(group, member));
  }
  std::string known;
  for (const auto& [name, members] : benchmark_set) {
    known += name + ", ";
    if (group != name && group != "all") continue;
    for (const char* member : members) shapes.push_back({name, parse_shape(member)});
  }
  if (shapes.empty())
    throw Error("there is no group '{}'; the groups are {}all (of those) and applications", group, known);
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
