#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "problems/sparse.hpp"

// What the results of the sparse operators are held to.
namespace clfft::client {

// alpha A x + beta y, where A has the matrix's pattern and these values. With a beta of 0, y may be empty.
template <class Real>
struct SparseProduct {
  const Sparse* matrix = nullptr;
  std::span<const Real> values;
  std::span<const Real> x;
  std::span<const Real> y{};
  Real alpha = 1;
  Real beta = 0;

  // A plain loop in long double, on all cores.
  void compute(std::span<Real> result) const;

  // The largest difference from that loop, over the row's sum of magnitudes. With `by_length`, also over the roundings
  // that a row of its length can suffer. It is infinite if the result holds a NaN.
  [[nodiscard]] double error_of(std::span<const Real> result, bool by_length) const;
};

// The number of vertices at which levels and parents are not those of a breadth-first search. No search is needed to
// tell: a level is right if a parent proves that it can be had, and no arc offers a lower one.
[[nodiscard]] std::size_t search_faults(const Sparse& graph, std::uint32_t source, std::span<const std::int32_t> levels,
                                        std::span<const std::int32_t> parents);

}  // namespace clfft::client
