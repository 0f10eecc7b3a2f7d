#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/graphs/graph.hpp"
#include "formats/text.hpp"

// The formats that list arcs between ids.
namespace clfft::client {

struct ListedArcs {
  std::vector<std::uint64_t> ends{};   // From and to, in turn.
  bool has_negative_ids = false;       // They are in two's complement then.
  std::optional<std::size_t> count{};  // Of the vertices, in a format that numbers them from 1.
  std::optional<std::uint64_t> source{};
  std::vector<std::string> notes{};

  void add(std::uint64_t from, std::uint64_t to) { ends.insert(ends.end(), {from, to}); }
};

struct VertexId {
  std::uint64_t bits = 0;
  bool is_negative = false;
};

// Any integer of 64 bits, with a sign or without.
[[nodiscard]] std::optional<VertexId> to_vertex_id(std::string_view word);

// Memory follows the number of distinct ids, and not their size.
[[nodiscard]] GraphFile renumbered(ListedArcs arcs, const std::optional<std::string>& source, std::string_view path);

// An arc on each line, or with GraphFormat::adjacency one from the first id of a line to each of the others.
[[nodiscard]] ListedArcs read_edge_list(Lines lines, const GraphOptions& options);

[[nodiscard]] bool is_dimacs(Lines lines);
[[nodiscard]] ListedArcs read_dimacs(Lines lines);

[[nodiscard]] ListedArcs read_metis(Lines lines);
// METIS has no mark, so this gives nothing unless the counts or the file's name speak for it.
[[nodiscard]] std::optional<ListedArcs> read_if_metis(const Lines& lines);

}  // namespace clfft::client
