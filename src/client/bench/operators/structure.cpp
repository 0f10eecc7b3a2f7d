#include "bench/operators/structure.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "system/error.hpp"

namespace clfft::client::bench {

std::vector<Structure> structures_of(const Request& request, bool has_precision, const char* usual,
                                     double rmat_vertices) {
  const auto require = [&](bool sound) {
    if (sound) return;
    throw Error("'{}' is not like spmv:f32:laplacian:200 or bfs:rmat:22; the structures are laplacian, grid, rmat",
                request.text());
  };
  const Words& fields = request.fields;
  const std::size_t first = has_precision ? 2 : 1;
  require(!has_precision || fields.size() == 1 || request.is_double() || fields[1] == "f32");
  require(fields.size() <= first + 2);

  const auto at_least = [](double size) { return static_cast<std::size_t>(std::max(0.0, std::ceil(size))); };
  const double entries = static_cast<double>(request.bytes) / static_cast<double>(request.scalar_bytes() + sizeof(int));
  // Each at its default size. Beside it stands its largest, which keeps the entries within the peers' int.
  const std::array<std::pair<Structure, std::size_t>, 3> known{
      {{{"laplacian", at_least(std::cbrt(entries / 7)) + 1, [](std::size_t side) { return laplacian(side, 3); }}, 640},
       {{"grid", 2048, grid_graph}, 16384},
       {{"rmat", at_least(std::log2(rmat_vertices)), rmat_graph}, 25}}};

  const Words wanted = fields.size() > first ? Words{fields[first]} : Words{usual, "rmat"};
  std::vector<Structure> structures;
  for (const auto& [structure, largest] : known) {
    if (std::ranges::count(wanted, structure.name) == 0) continue;
    structures.emplace_back(structure).size =
        number_in(request.field(first + 1, structure.size), 2, largest, "the structure's size");
  }
  require(!structures.empty());
  return structures;
}

}  // namespace clfft::client::bench
