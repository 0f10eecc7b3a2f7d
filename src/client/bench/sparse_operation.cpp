#include "bench/sparse_operation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

constexpr std::array<std::string_view, 3> structure_names{"laplacian", "grid", "rmat"};
// Peers count entries in an int.
constexpr std::array<std::size_t, 3> largest_sizes{640, 16384, 25};

// A matrix fills the bytes with its values and indices. R-MAT has 32 arcs for each vertex, less some repeats.
std::size_t default_size(const Operation& operation, const DefaultSizes& defaults) {
  const auto bytes = static_cast<double>(defaults.image_bytes);
  const double entries = bytes / static_cast<double>(operation.scalar_bytes() + sizeof(std::uint32_t));
  const auto at_least = [](double size) { return static_cast<std::size_t>(std::ceil(size)); };
  if (operation.structure == Structure::laplacian) return at_least(std::cbrt(entries / 7)) + 1;
  if (operation.structure == Structure::grid) return 2048;
  return at_least(std::log2(operation.kind == Operator::bfs ? bytes / sizeof(std::uint32_t) / 32 : entries / 24));
}

}  // namespace

std::vector<Operation> sparse_operations(Operator kind, std::vector<std::string> fields, const DefaultSizes& defaults) {
  const std::string name = fmt::format("{}", fmt::join(fields, ":"));
  const auto require = [&](bool sound) {
    if (sound) return;
    throw Error("'{}' is not like spmv:f32:laplacian:200 or bfs:rmat:22; the structures are {}", name,
                fmt::join(structure_names, ", "));
  };
  Operation operation{.kind = kind};
  if (kind == Operator::spmv && fields.size() > 1) {
    require(fields[1] == "f32" || fields[1] == "f64");
    operation.is_double = fields[1] == "f64";
    fields.erase(fields.begin() + 1);
  }
  require(fields.size() <= 3);
  std::vector structures{kind == Operator::spmv ? Structure::laplacian : Structure::grid, Structure::rmat};
  if (fields.size() > 1) {
    const auto* const known = std::ranges::find(structure_names, fields[1]);
    require(known != structure_names.end());
    structures = {static_cast<Structure>(known - structure_names.begin())};
  }
  std::vector<Operation> operations;
  for (const Structure structure : structures) {
    operation.structure = structure;
    const std::string size = fields.size() > 2 ? fields[2] : std::to_string(default_size(operation, defaults));
    operation.rows = number_in(size, 2, largest_sizes.at(static_cast<std::size_t>(structure)), "the structure's size");
    operations.push_back(operation);
  }
  return operations;
}

std::string sparse_name(const Operation& operation) {
  const char* const precision = operation.is_double ? ":f64" : ":f32";
  return fmt::format("{}{}:{}:{}", operation.operator_name(), operation.kind == Operator::spmv ? precision : "",
                     structure_names.at(static_cast<std::size_t>(operation.structure)), operation.rows);
}

}  // namespace clfft::client::bench
