#include <algorithm>
#include <cmath>

#include "formats/cells.hpp"
#include "formats/market.hpp"
#include "formats/sparse_files.hpp"
#include "formats/words.hpp"

namespace clfft::client {
namespace {

SparseFile read_classic(Words words) {
  const std::size_t vertices = words.count_in(1, most_sparse_side, "the number of vertices");
  words.require_room_for(vertices, "vertices");
  struct List {
    std::size_t first, degree, line;
  };
  std::vector<List> lists;
  while (lists.size() < vertices) {
    lists.push_back({words.count("a vertex's first arc"), words.count("a vertex's degree"), words.place().number()});
  }
  const auto vertex = [&](std::string_view meaning) {
    return static_cast<std::uint32_t>(words.count_in(0, vertices - 1, meaning));
  };
  SparseFile file{{vertices}, vertex("the source")};
  const std::size_t arcs = words.count("the number of arcs");
  words.require_room_for(arcs, "arcs");
  std::vector<std::uint32_t> targets;
  while (targets.size() < arcs) {
    targets.push_back(vertex("an arc's target"));
    (void)words.number("an arc's weight");
  }
  words.require_end("the last arc");

  Sparse& graph = file.content;
  for (const auto& [first, degree, line] : lists) {
    const auto fail = [&, at = line](const std::string& cause) {
      throw Error("{}, line {}: vertex {} {}", words.place().path(), at, graph.rows(), cause);
    };
    if (first > arcs || degree > arcs - first) {
      fail(fmt::format("has {} arcs from number {} on, and the file has {}", degree, first, arcs));
    }
    if (degree > arcs - graph.entries()) fail(fmt::format("brings the degrees past the file's {} arcs", arcs));
    std::ranges::copy(std::span(targets).subspan(first, degree), std::back_inserter(graph.indices));
    graph.offsets.push_back(graph.entries());
  }
  return file;
}

// Only the strongest separator in a line counts, so that 1,234 among tabs is never taken for two vertices.
std::vector<std::string_view> cells_of(const Lines& lines) {
  const std::string_view line = trim(lines.text(), " \t");
  const auto has = [&](char separator) { return line.find(separator) != std::string_view::npos; };
  const bool commas = has(',') && !has(';') && (!has('\t') || line.find(",\t") != std::string_view::npos);
  if (!commas && !has(';')) return split_words(line, " \t\"");
  std::vector<std::string_view> cells;
  for (std::size_t begin = 0, end = 0; begin <= line.size(); begin = end + 1) {
    end = std::min(line.size(), line.find(commas ? ',' : ';', begin));
    cells.push_back(trim(line.substr(begin, end - begin), " \t\""));
  }
  while (cells.back().empty()) cells.pop_back();
  return cells;
}

// NumPy saves 7 as 7.0 or 7.000e+00. But 7.000 may be seven thousand.
std::uint32_t vertex_of(std::string_view word, const Lines& lines) {
  const std::optional<double> id = to_number(word);
  if (!id || *id < 0 || *id != std::floor(*id) || word.ends_with(".000")) {
    lines.fail("a vertex must be a whole number from 0 up, and is {}", excerpt(word));
  }
  if (*id >= most_sparse_side) lines.fail("vertex {} is past the limit of {}", excerpt(word), most_sparse_side - 1);
  return static_cast<std::uint32_t>(*id);
}

SparseFile read_edge_list(Lines lines) {
  SparseFile file{{}, most_sparse_side};
  std::vector<Arc> arcs;
  std::size_t width = 0;
  std::size_t vertices = 0;
  while (lines.next_content()) {
    constexpr std::size_t most_headings = 16;
    if (arcs.empty() && file.notes.size() < most_headings && is_heading(lines.text())) {
      file.notes.push_back(
          fmt::format("{}, line {}: {} is taken for a heading; arcs lead from the first column to the second",
                      lines.path(), lines.number(), excerpt(lines.text())));
      continue;
    }
    const std::vector<std::string_view> cells = cells_of(lines);
    if (cells.size() < 2) lines.fail("an edge has two vertices, and this is {}", excerpt(lines.text()));
    if (arcs.empty()) width = cells.size();
    if (cells.size() != width) lines.fail("it has {} columns, and the first edge has {}", cells.size(), width);
    const Arc arc{vertex_of(cells[0], lines), vertex_of(cells[1], lines)};
    arcs.push_back(arc);
    for (const std::size_t end : {arc.from, arc.to}) vertices = std::max(vertices, end + 1);
    file.source = std::min({file.source, arc.from, arc.to});
  }
  if (arcs.empty()) throw Error("{}: it holds no edges", lines.path());
  if (width > 2) {
    file.notes.push_back(
        fmt::format("{}: the first two of its {} columns are taken for the edges", lines.path(), width));
  }
  file.content = compressed(vertices, vertices, arcs);
  return file;
}

}  // namespace

SparseFile read_graph(const std::string& path) {
  const std::string text = read_text(path);
  const Lines lines(text, path);
  if (!is_market(lines)) return starts_with_counts(lines, 1) ? read_classic(Words(lines)) : read_edge_list(lines);
  Sparse graph = read_sparse_market(lines);
  if (graph.rows() != graph.columns) {
    throw Error("{}: it is {} x {}, and the matrix of a graph is square", path, graph.rows(), graph.columns);
  }
  graph.values = {};
  return {std::move(graph)};
}

}  // namespace clfft::client
