#include "ops/bfs/reversal.hpp"

#include <algorithm>
#include <numeric>

namespace clfft::ops {

Pattern reversed(const Pattern& graph) {
  std::vector<cl_uint> order(graph.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](cl_uint vertex) { return graph.length(vertex); });

  // A counting sort. Each offset starts at the end of its list, and falls to the beginning as the list is filled.
  Pattern result{std::vector<cl_ulong>(graph.offsets.size()), std::vector<cl_uint>(graph.indices.size())};
  for (const cl_uint target : graph.indices) ++result.offsets[target];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  for (const cl_uint source : order)
    for (const cl_uint target : graph.row(source)) result.indices[--result.offsets[target]] = source;
  return result;
}

}  // namespace clfft::ops
