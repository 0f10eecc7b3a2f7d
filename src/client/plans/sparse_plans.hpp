#pragma once

#include "plans/operator_plan.hpp"
#include "problems/sparse.hpp"

// The library's descriptors of a Sparse, which must outlive them.
namespace clfft::client {

[[nodiscard]] inline clfftSpmv spmv_of(const Sparse& matrix, clfftPrecision precision) {
  return {sizeof(clfftSpmv), precision, matrix.rows(), matrix.columns, matrix.offsets.data(), matrix.indices.data()};
}

[[nodiscard]] inline clfftBfs bfs_of(const Sparse& graph) {
  return {sizeof(clfftBfs), graph.rows(), graph.offsets.data(), graph.indices.data()};
}

}  // namespace clfft::client
