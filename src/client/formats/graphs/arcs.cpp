#include "formats/graphs/arcs.hpp"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "system/parallel.hpp"

namespace clfft::client {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

VertexId source_id(const std::string& word) {
  const std::optional<VertexId> id = to_vertex_id(word);
  if (!id) throw Error("--source must be an integer of 64 bits, and is {}", excerpt(word));
  return *id;
}

}  // namespace

std::uint64_t source_between(std::size_t first, std::size_t last, const std::string& word) {
  const VertexId id = source_id(word);
  if (id.bits < first || id.bits > last)
    throw Error("--source is {}, and the vertices are {} to {}", word, first, last);
  return id.bits;
}

std::optional<VertexId> to_vertex_id(std::string_view word) {
  const bool has_minus = word.starts_with('-') && !word.starts_with("-+");
  const std::optional<std::uint64_t> magnitude = to_count(word.substr(has_minus ? 1 : 0));
  if (!magnitude || (has_minus && *magnitude > sign_bit)) return std::nullopt;
  return VertexId{has_minus ? 0 - *magnitude : *magnitude, has_minus && *magnitude != 0};
}

GraphFile renumbered(ListedArcs arcs, const std::optional<std::string>& source, std::string_view path) {
  GraphFile file{.content = {}, .has_negative_ids = arcs.has_negative_ids, .notes = std::move(arcs.notes)};
  const std::uint64_t last = arcs.count ? *arcs.count : std::ranges::max(arcs.ends);
  file.index_length = last < most_sparse_side ? std::optional(last + 1) : std::nullopt;

  // An id that no arc has is a vertex all the same, if an array by id has a place for it.
  if (source && (arcs.count || file.index_length)) {
    arcs.source = source_between(arcs.count ? 1 : 0, last, *source);
  } else if (source) {
    const VertexId id = source_id(*source);
    if (std::ranges::count(arcs.ends, id.bits) == 0 || (id.bits >= sign_bit && id.is_negative != arcs.has_negative_ids))
      throw Error("--source is {}, and {} has no such vertex", *source, path);
    arcs.source = id.bits;
  }

  // With the sign bit flipped, signed ids sort as unsigned ones do.
  const std::uint64_t flip = arcs.has_negative_ids ? sign_bit : 0;
  std::vector<std::uint64_t>& keys = file.ids = arcs.ends;
  if (arcs.source) keys.push_back(*arcs.source);
  for (std::uint64_t& key : keys) key ^= flip;
  boost::sort::spreadsort::integer_sort(keys.begin(), keys.end());
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  keys.shrink_to_fit();
  if (keys.size() > most_sparse_side)
    throw Error("{}: its {} vertices are past the limit of {}", path, keys.size(), most_sparse_side);

  const bool has_gaps = keys.back() - keys.front() >= keys.size();
  const auto vertex = [&](std::uint64_t id) {
    if (!has_gaps) return static_cast<std::uint32_t>((id ^ flip) - keys.front());
    return static_cast<std::uint32_t>(std::ranges::lower_bound(keys, id ^ flip) - keys.begin());
  };
  std::vector<Arc> between(arcs.ends.size() / 2);
  in_parallel(between.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) between[i] = {vertex(arcs.ends[2 * i]), vertex(arcs.ends[2 * i + 1])};
  });
  arcs.ends = std::vector<std::uint64_t>();
  file.content = compressed(keys.size(), keys.size(), between);
  file.source = arcs.source ? vertex(*arcs.source) : 0;
  file.vertices = arcs.count.value_or(file.index_length.value_or(keys.size()));
  for (std::uint64_t& key : keys) key ^= flip;
  return file;
}

}  // namespace clfft::client
