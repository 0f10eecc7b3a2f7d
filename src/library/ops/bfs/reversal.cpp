#include "ops/bfs/reversal.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

// Writing each arc straight to its place would miss the cache every time. So arcs are first dealt to a few hundred
// buckets of consecutive targets, and then each bucket is sorted within the cache. Both sorts are stable.
namespace clfft::ops {
namespace {

// A counting sort, to which the few vertices of very many arcs are all alike.
std::vector<std::uint32_t> most_arcs_first(const Pattern& graph) {
  const Count most = std::min<Count>(graph.entries(), 1 << 16);
  const auto rank = [&](Count vertex) { return most - std::min(graph.length(vertex), most); };
  std::vector<std::uint32_t> ends(most + 1), order(graph.rows());
  for (Count vertex = 0; vertex < graph.rows(); ++vertex) ++ends[rank(vertex)];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (std::uint32_t vertex = 0; vertex < graph.rows(); ++vertex) order[--ends[rank(vertex)]] = vertex;
  return order;
}

// Runs of `order` with about as many arcs each.
std::vector<std::span<const std::uint32_t>> shares_of(const Pattern& graph, std::span<const std::uint32_t> order,
                                                      Count count) {
  std::vector<std::span<const std::uint32_t>> shares;
  for (Count arcs = 0; std::ssize(shares) < count;) {
    const Count goal = graph.entries() * (std::ssize(shares) + 1) / count;
    std::size_t vertices = 0;
    while (arcs < goal) arcs += graph.length(order[vertices++]);
    shares.push_back(order.first(vertices));
    order = order.subspan(vertices);
  }
  return shares;
}

// A target's number within its bucket.
using Low = std::uint16_t;

// Sorts a bucket's sources by their targets, and notes where each target's begin, counting from `first`.
void sort_bucket(std::span<std::uint32_t> sources, const Low* targets, std::uint64_t first,
                 std::span<std::uint64_t> offsets) {
  for (std::size_t i = 0; i < sources.size(); ++i) ++offsets[targets[i]];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const std::vector<std::uint32_t> dealt(sources.begin(), sources.end());
  for (std::size_t i = dealt.size(); i-- > 0;) sources[--offsets[targets[i]]] = dealt[i];
  for (std::uint64_t& offset : offsets) offset += first;
}

}  // namespace

Pattern reversed(const Pattern& graph) {
  const Count threads = threads_for(graph.entries());
  const int shift = std::clamp(static_cast<int>(std::bit_width(graph.offsets.size())) - 9, 0, 16);
  const Count width = Count{1} << shift, buckets = ceil_div(graph.rows(), width);
  const std::vector<std::uint32_t> order = most_arcs_first(graph);
  const auto shares = shares_of(graph, order, threads);

  // For each share and bucket: first the number of its arcs, and then the place of the next.
  std::vector places(threads, std::vector<Count>(buckets));
  share_out(threads, threads, [&](Count share) {
    for (const std::uint32_t source : shares[share])
      for (const std::uint32_t target : graph.row(source)) ++places[share][target >> shift];
  });
  std::vector<Count> starts{0};
  for (Count bucket = 0; bucket < buckets; ++bucket) {
    Count end = starts.back();
    for (std::vector<Count>& share : places) end += std::exchange(share[bucket], end);
    starts.push_back(end);
  }

  Pattern result{std::vector<std::uint64_t>(graph.offsets.size()), Unwritten<std::uint32_t>(graph.indices.size())};
  Unwritten<Low> targets(graph.indices.size());
  share_out(threads, threads, [&](Count share) {
    for (const std::uint32_t source : shares[share]) {
      for (const std::uint32_t target : graph.row(source)) {
        const Count place = places[share][target >> shift]++;
        result.indices[place] = source;
        targets[place] = static_cast<Low>(target & (width - 1));
      }
    }
  });
  share_out(buckets, threads, [&](Count bucket) {
    const Count first = starts[bucket], vertex = bucket * width;
    sort_bucket(std::span(result.indices).subspan(first, starts[bucket + 1] - first), targets.data() + first, first,
                std::span(result.offsets).subspan(vertex, std::min(width, graph.rows() - vertex)));
  });
  result.offsets.back() = graph.offsets.back();
  return result;
}

}  // namespace clfft::ops
