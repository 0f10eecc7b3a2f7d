#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clfft::client {

// A matrix in compressed sparse rows, or a graph, in which entry (i, j) is an arc from i to j.
struct Sparse {
  std::size_t columns = 0;
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint32_t> indices{};
  std::vector<double> values{};  // A graph need have none.

  [[nodiscard]] std::size_t rows() const { return offsets.size() - 1; }
  [[nodiscard]] std::size_t entries() const { return indices.size(); }
  [[nodiscard]] std::span<const std::uint32_t> row(std::size_t index) const {
    return std::span(indices).subspan(offsets[index], offsets[index + 1] - offsets[index]);
  }
};

struct Arc {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

// Each row keeps the order of its arcs, repeats and all. There is a value for each arc, or none.
[[nodiscard]] Sparse compressed(std::size_t rows, std::size_t columns, std::span<const Arc> arcs,
                                std::span<const double> values = {});

// The graph with each arc in both directions, once and in order.
[[nodiscard]] Sparse undirected(const Sparse& graph);

// The Laplacian of a square or cubic grid: -1 for each neighbour, and twice the rank on the diagonal.
[[nodiscard]] Sparse laplacian(std::size_t side, std::size_t rank);

// A square grid, with arcs to the four neighbours.
[[nodiscard]] Sparse grid_graph(std::size_t side);

// Graph500's R-MAT graph of 2^scale shuffled vertices and 16 times as many edges, made undirected.
[[nodiscard]] Sparse rmat_graph(std::size_t scale);

}  // namespace clfft::client
