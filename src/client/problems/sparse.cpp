#include "problems/sparse.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "problems/noise.hpp"
#include "system/parallel.hpp"

namespace clfft::client {
namespace {

// A counting sort. `each_entry(visit)` calls visit(row, column) for all the entries, and is called twice.
template <class EachEntry>
Sparse sorted_by_row(std::size_t rows, std::size_t columns, const EachEntry& each_entry) {
  Sparse result{columns, std::vector<std::uint64_t>(rows + 2)};
  std::vector<std::uint64_t>& offsets = result.offsets;
  each_entry([&](std::size_t row, std::uint32_t /*column*/) { ++offsets[row + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  result.indices.resize(offsets.back());
  offsets.pop_back();
  each_entry([&](std::size_t row, std::uint32_t column) { result.indices[offsets[row + 1]++] = column; });
  return result;
}

void sort_rows_and_drop_repeats(Sparse& graph) {
  const auto at = [&](std::uint64_t offset) { return graph.indices.begin() + static_cast<std::ptrdiff_t>(offset); };
  constexpr std::size_t usual_work_of_a_row = 64;
  in_parallel(
      graph.rows(),
      [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) std::sort(at(graph.offsets[row]), at(graph.offsets[row + 1]));
      },
      usual_work_of_a_row);
  std::uint64_t kept = 0;
  for (std::uint64_t row = 0, next = 0; row < graph.rows(); graph.offsets[++row] = kept) {
    for (; next < graph.offsets[row + 1]; ++next) {
      const bool repeat = kept > graph.offsets[row] && *at(kept - 1) == *at(next);
      if (!repeat) *at(kept++) = *at(next);
    }
  }
  graph.indices.resize(kept);
}

Sparse lattice(std::size_t side, std::size_t rank, bool with_loops) {
  std::vector<std::size_t> strides{1};
  while (strides.size() < rank) strides.push_back(strides.back() * side);
  Sparse result{strides.back() * side};
  const auto add = [&](std::size_t column) { result.indices.push_back(static_cast<std::uint32_t>(column)); };
  for (std::size_t point = 0; point < result.columns; ++point) {
    for (std::size_t axis = rank; axis-- > 0;) {
      if (point / strides[axis] % side > 0) add(point - strides[axis]);
    }
    if (with_loops) add(point);
    for (const std::size_t stride : strides) {
      if (point / stride % side + 1 < side) add(point + stride);
    }
    result.offsets.push_back(result.entries());
  }
  return result;
}

// Each bit of the two ends picks a quarter of the matrix, with the chances 0.57, 0.19, 0.19 and 0.05.
Arc rmat_edge(std::size_t number, std::size_t scale) {
  Arc edge;
  for (std::size_t bit = 0; bit < scale; ++bit) {
    const double chance = (noise_at(number * scale + bit) + 1) / 2;
    const auto past = [&](double bound) { return static_cast<std::uint32_t>(chance >= bound); };
    edge = {2 * edge.from + past(0.76), 2 * edge.to + past(0.57) - past(0.76) + past(0.95)};
  }
  return edge;
}

}  // namespace

Sparse compressed(std::size_t rows, std::size_t columns, std::span<const Arc> arcs, std::span<const double> values) {
  Sparse result = sorted_by_row(rows, columns, [&](const auto& visit) {
    for (const Arc& arc : arcs) visit(arc.from, arc.to);
  });
  if (values.empty()) return result;
  result.values.resize(values.size());
  std::vector<std::uint64_t> next = result.offsets;
  for (std::size_t i = 0; i < values.size(); ++i) result.values[next[arcs[i].from]++] = values[i];
  return result;
}

Sparse undirected(const Sparse& graph) {
  Sparse result = sorted_by_row(graph.rows(), graph.rows(), [&](const auto& visit) {
    for (std::uint32_t from = 0; from < graph.rows(); ++from) {
      for (const std::uint32_t to : graph.row(from)) {
        visit(from, to);
        visit(to, from);
      }
    }
  });
  sort_rows_and_drop_repeats(result);
  return result;
}

Sparse laplacian(std::size_t side, std::size_t rank) {
  Sparse matrix = lattice(side, rank, true);
  matrix.values.reserve(matrix.entries());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (const std::uint32_t column : matrix.row(row)) {
      matrix.values.push_back(column == row ? 2 * static_cast<double>(rank) : -1);
    }
  }
  return matrix;
}

Sparse grid_graph(std::size_t side) { return lattice(side, 2, false); }

Sparse rmat_graph(std::size_t scale) {
  constexpr std::size_t edge_factor = 16;
  const std::size_t vertices = std::size_t{1} << scale;
  // The standard fixes this generator's sequence, but not that of std::shuffle.
  std::mt19937_64 generator(scale);
  std::vector<std::uint32_t> names(vertices);
  std::iota(names.begin(), names.end(), 0);
  for (std::size_t i = 1; i < vertices; ++i) std::swap(names[i], names[generator() % (i + 1)]);

  std::vector<Arc> edges(edge_factor * vertices);
  in_parallel(edges.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Arc edge = rmat_edge(i, scale);
      edges[i] = {names[edge.from], names[edge.to]};
    }
  });
  return undirected(compressed(vertices, vertices, edges));
}

}  // namespace clfft::client
