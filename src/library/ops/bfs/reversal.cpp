#include "ops/bfs/reversal.hpp"

#include <algorithm>
#include <numeric>

namespace clfft::ops {

Pattern reversed(const Pattern& graph) {
  std::vector<std::uint32_t> order(graph.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t vertex) { return graph.length(vertex); });

  // A counting sort. Each offset starts at the end of its list, and falls to the beginning as the list is filled.
  Pattern result{std::vector<std::uint64_t>(graph.offsets.size()), std::vector<std::uint32_t>(graph.indices.size())};
  for (const std::uint32_t target : graph.indices) ++result.offsets[target];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  for (const std::uint32_t source : order)
    for (const std::uint32_t target : graph.row(source)) result.indices[--result.offsets[target]] = source;
  return result;
}

}  // namespace clfft::ops
