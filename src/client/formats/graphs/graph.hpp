#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/table_options.hpp"
#include "problems/sparse.hpp"

// A user's graphs, in the formats that docs/operators/bfs.md lists.
namespace clfft::client {

enum class GraphFormat : std::uint8_t { edges, adjacency, metis };

// What a user says of a graph. It holds against what the file declares.
struct GraphOptions {
  std::optional<GraphFormat> format{};
  std::optional<bool> undirected{};
  std::optional<bool> two_sides{};      // Each end of an arc has a numbering of its own.
  std::optional<std::string> source{};  // Its id.
  TableOptions table{};
};

// The vertices of `content` are numbered from 0 without gaps, whatever their ids in the file.
struct GraphFile {
  Sparse content;
  std::uint32_t source = 0;
  std::size_t vertices = content.rows();  // As the file counts them, with any that no arc touches.
  // The length of an array that is indexed by id, if the ids allow one.
  std::optional<std::size_t> index_length = content.rows();
  std::vector<std::uint64_t> ids{};  // Ascending. There are none if each vertex is its own id.
  bool has_negative_ids = false;     // They are in two's complement then.
  std::vector<std::string> notes{};

  [[nodiscard]] std::uint64_t id(std::size_t vertex) const { return ids.empty() ? vertex : ids[vertex]; }
};

// A failure names the file, the line and the cause.
[[nodiscard]] GraphFile read_graph(const std::string& path, const GraphOptions& options = {});

// The id that --source gives, which must lie from `first` to `last`.
[[nodiscard]] std::uint64_t source_between(std::size_t first, std::size_t last, const std::string& word);

}  // namespace clfft::client
