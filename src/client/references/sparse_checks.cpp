#include "references/sparse_checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "system/parallel.hpp"

namespace clfft::client {
namespace {

// `measure` is applied to each term.
template <class Real, class Measure>
long double row_sum(const SparseProduct<Real>& product, std::size_t row, const Measure& measure) {
  const Sparse& matrix = *product.matrix;
  long double sum = 0;
  for (std::uint64_t i = matrix.offsets[row]; i < matrix.offsets[row + 1]; ++i) {
    sum += measure(static_cast<long double>(product.values[i]) * product.x[matrix.indices[i]]);
  }
  const long double added = product.beta == 0 ? 0 : static_cast<long double>(product.beta) * product.y[row];
  return measure(product.alpha * sum) + measure(added);
}

constexpr auto as_it_is = [](long double term) { return term; };
constexpr auto magnitude = [](long double term) { return std::abs(term); };

}  // namespace

template <class Real>
void SparseProduct<Real>::compute(std::span<Real> result) const {
  in_parallel(
      result.size(),
      [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) result[row] = static_cast<Real>(row_sum(*this, row, as_it_is));
      },
      std::min<std::size_t>(matrix->entries() / result.size() + 1, 1024));
}

template <class Real>
double SparseProduct<Real>::error_of(std::span<const Real> result, bool by_length) const {
  long double worst = 0;
  for (std::size_t row = 0; row < result.size(); ++row) {
    if (std::isnan(result[row])) return std::numeric_limits<double>::infinity();
    // Below the least normal number, rounding is no longer relative.
    const long double scale = row_sum(*this, row, magnitude) + std::numeric_limits<Real>::min();
    const std::size_t roundings = by_length ? matrix->row(row).size() + 2 : 1;
    worst = std::max(worst, std::abs(result[row] - row_sum(*this, row, as_it_is)) / scale / roundings);
  }
  return static_cast<double>(worst);
}

template struct SparseProduct<float>;
template struct SparseProduct<double>;

std::size_t search_faults(const Sparse& graph, std::uint32_t source, std::span<const std::int32_t> levels,
                          std::span<const std::int32_t> parents) {
  std::vector<bool> proven(graph.rows());
  std::vector<bool> beaten(graph.rows());
  for (std::uint32_t from = 0; from < graph.rows(); ++from) {
    if (levels[from] < 0) continue;
    for (const std::uint32_t to : graph.row(from)) {
      if (levels[to] < 0 || levels[to] - 1 > levels[from]) {
        beaten[to] = true;
      } else if (levels[to] - 1 == levels[from] && std::cmp_equal(parents[to], from)) {
        proven[to] = true;
      }
    }
  }
  std::size_t faults = 0;
  for (std::uint32_t vertex = 0; vertex < graph.rows(); ++vertex) {
    const bool sound = vertex == source ? levels[vertex] == 0 && std::cmp_equal(parents[vertex], source)
                                        : proven[vertex] || (levels[vertex] == -1 && parents[vertex] == -1);
    if (!sound || beaten[vertex]) ++faults;
  }
  return faults;
}

}  // namespace clfft::client
