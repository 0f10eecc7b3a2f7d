#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "problems/sparse.hpp"

// A user's sparse matrices and graphs, in the formats that docs/operators/spmv.md and bfs.md list. The content decides
// the format. A failure names the file, the line and the cause.
namespace clfft::client {

struct SparseFile {
  Sparse content;
  std::uint32_t source = 0;          // Of a graph: the one that the file names, or else its first vertex.
  std::vector<std::string> notes{};  // What the reader passed over, which the user should know.
  bool wants_double = false;         // It is a binary file, of a type that a float cannot hold.
};

// `choice` counts from 0, and is needed for a classic file of several matrices.
[[nodiscard]] SparseFile read_sparse_matrix(const std::string& path, std::optional<std::size_t> choice = {});

[[nodiscard]] SparseFile read_graph(const std::string& path);

}  // namespace clfft::client
