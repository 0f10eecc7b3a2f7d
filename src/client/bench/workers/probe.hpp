#pragma once

#include <vector>

#include "bench/operation.hpp"

// The input of an operation, and a check of its whole result that costs no more than reading it a few times.
namespace clfft::client::bench {

template <class Real>
struct OperationInput {
  explicit OperationInput(const Operation& operation);

  std::vector<Real> a;
  std::vector<Real> b;  // Gemm's B or a stencil's weights.
};

template <class Real>
struct OperationResult {
  std::vector<Real> values;
  std::vector<int> pivots;    // From 0.
  bool column_major = false;  // How an LU decomposition took its matrix.
};

// Each operator's result is a matrix that obeys an identity, and both sides are applied to one random vector
// (Freivalds' method). This is their largest difference over the largest expected value; for a transpose, the share of
// wrong elements. It is infinite if the result holds a NaN.
template <class Real>
[[nodiscard]] double operation_error(const Operation& operation, const OperationInput<Real>& input,
                                     const OperationResult<Real>& result);

}  // namespace clfft::client::bench
