#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "formats/table_options.hpp"
#include "problems/sparse.hpp"

// A user's sparse matrices, in the formats that docs/operators/spmv.md lists. The content decides
// the format. A failure names the file, the line and the cause.
namespace clfft::client {

struct SparseFile {
  Sparse content;
  std::vector<std::string> notes{};  // What the reader passed over, which the user should know.
  bool wants_double = false;         // It is a binary file, of a type that a float cannot hold.
};

// `choice` counts from 0, and is needed for a classic file of several matrices.
[[nodiscard]] SparseFile read_sparse_matrix(const std::string& path, std::optional<std::size_t> choice = {},
                                            const TableOptions& options = {});

}  // namespace clfft::client
