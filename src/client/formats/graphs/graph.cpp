#include "formats/graphs/graph.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>
#include <tuple>

#include "formats/graphs/arcs.hpp"
#include "formats/market.hpp"
#include "formats/signatures.hpp"
#include "formats/words.hpp"

namespace clfft::client {
namespace {

GraphFile read_classic(Words words) {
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
  const std::uint32_t source = vertex("the source");
  const std::size_t arcs = words.count("the number of arcs");
  words.require_room_for(arcs, "arcs");
  std::vector<std::uint32_t> targets;
  while (targets.size() < arcs) {
    targets.push_back(vertex("an arc's target"));
    (void)words.number("an arc's weight");
  }
  words.require_end("the last arc");

  Sparse graph{vertices};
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
  return {std::move(graph), source};
}

// An edge list whose first line lacks a vertex starts in the same way.
GraphFile read_as_classic(const Lines& lines) {
  try {
    return read_classic(Words(lines));
  } catch (const Error& error) {
    throw Error("{}; it is read in the classic form, since its first line has one number", error.what());
  }
}

// Whether a line affirms a property or denies it, as "is_directed: false" does, if it names it at all.
std::optional<bool> stance_on(const std::string& property, std::string_view line,
                              const std::vector<std::string_view>& words) {
  auto word = std::ranges::find_if(words, [&](auto each) { return each == property || each == "is_" + property; });
  if (word == words.end()) return std::nullopt;
  if (++word == words.end()) return true;
  // Unlike that of "directed, no loops".
  const bool is_value = word + 1 == words.end() || line.find(property + '=') != std::string_view::npos;
  return *word != "false" && (!is_value || (*word != "no" && *word != "0"));
}

// What the lines above a graph say of it.
struct Declarations {
  std::optional<Lines> undirected, bipartite, two_sides;  // In so many words, as KONECT, SNAP and SuiteSparse do.
  std::optional<Lines> hints_undirected, hints_sides;     // In passing.
  bool directed = false;

  void add(const Lines& place) {
    const std::string line = lower_case(trim(place.text(), " \t\""));
    const std::vector<std::string_view> words = split_words(line, " \t#%/:=,;.(){}'\"");
    if (words.empty()) return;
    const bool is_konect = line.starts_with('%');
    const bool is_kind = (words[0] == "kind" || words[0] == "type") && words.size() > 1;
    const std::string_view word = words[is_kind ? 1 : 0];
    if ((is_konect && word == "bip") || (is_kind && word == "bipartite")) two_sides = undirected = place;
    const std::optional<bool> is_directed = stance_on("directed", line, words);
    if ((is_konect && word == "sym") || is_directed == false) undirected = place;
    directed = directed || is_directed == true;
    if (stance_on("undirected", line, words) == true)
      (word.ends_with("undirected") ? undirected : hints_undirected) = place;
    if (stance_on("bipartite", line, words) != true) return;
    hints_sides = place;
    if (word.ends_with("bipartite")) bipartite = place;
  }
};

Declarations declarations_in(Lines lines) {
  Declarations found;
  while (lines.next() && trim(lines.text(), " \t\"").find_first_of("0123456789+-") != 0) found.add(lines);
  return found;
}

bool sides_overlap(const ListedArcs& arcs) {
  std::vector<std::uint64_t> left;
  for (std::size_t i = 0; i < arcs.ends.size(); i += 2) left.push_back(arcs.ends[i]);
  std::ranges::sort(left);
  for (std::size_t i = 1; i < arcs.ends.size(); i += 2)
    if (std::ranges::binary_search(left, arcs.ends[i])) return true;
  return false;
}

// `more` has each arc once, and all those of `graph`.
bool has_all_arcs_of(const Sparse& graph, const Sparse& more) {
  for (std::size_t vertex = 0; vertex < graph.rows(); ++vertex) {
    const std::set<std::uint32_t> targets(graph.row(vertex).begin(), graph.row(vertex).end());
    if (targets.size() < more.row(vertex).size()) return false;
  }
  return true;
}

std::string sides_note(std::string_view path, std::uint64_t shift) {
  return fmt::format("{}: it is bipartite, so {} is added to each id of the second side; --sides 1 adds nothing", path,
                     shift);
}

// The second side's ids come to follow the first's.
void keep_sides_apart(ListedArcs& arcs, std::string_view path) {
  std::uint64_t last_left = 0, first_right = 1, last_right = 0;
  for (std::size_t i = 0; i < arcs.ends.size(); i += 2) {
    last_left = std::max(last_left, arcs.ends[i]);
    first_right = std::min(first_right, arcs.ends[i + 1]);
    last_right = std::max(last_right, arcs.ends[i + 1]);
  }
  if (arcs.has_negative_ids || last_left >= UINT64_MAX - last_right)
    throw Error("{}: it is bipartite, and its ids leave no room to number one side after the other", path);
  const std::uint64_t shift = last_left + 1 - first_right;
  for (std::size_t i = 1; i < arcs.ends.size(); i += 2) arcs.ends[i] += shift;
  arcs.notes.push_back(sides_note(path, shift));
}

GraphFile read_market_graph(const Lines& lines, bool two_sides) {
  Sparse graph = read_sparse_market(lines);
  graph.values = {};
  if (!two_sides) {
    if (graph.rows() == graph.columns) return {std::move(graph)};
    throw Error("{}: it is {} x {}, and the matrix of a graph is square; --sides 2 reads it as bipartite", lines.path(),
                graph.rows(), graph.columns);
  }
  const std::size_t shift = graph.rows();
  for (std::uint32_t& column : graph.indices) column += static_cast<std::uint32_t>(shift);
  graph.columns += shift;
  graph.offsets.resize(graph.columns + 1, graph.entries());
  return {.content = std::move(graph), .notes = {sides_note(lines.path(), shift)}};
}

ListedArcs listed_arcs(const Lines& lines, const GraphOptions& options, const Declarations& declared) {
  if (options.format == GraphFormat::metis) return read_metis(lines);
  const bool two_sides = options.two_sides.value_or(declared.two_sides.has_value());
  if (!options.format && !options.table.skip_rows && !two_sides) {
    if (is_dimacs(lines)) return read_dimacs(lines);
    if (std::optional<ListedArcs> arcs = read_if_metis(lines)) return std::move(*arcs);
  }
  ListedArcs arcs = read_edge_list(lines, options);
  if (two_sides) {
    keep_sides_apart(arcs, lines.path());
  } else if (!options.two_sides && declared.hints_sides && sides_overlap(arcs)) {
    arcs.notes.push_back(declared.hints_sides->remark(
        "it is called bipartite, and both columns share ids; if each side has a numbering of its own, give --sides 2"));
  }
  return arcs;
}

GraphFile read_as_listed(const Lines& lines, const GraphOptions& options, const Declarations& declared) {
  const bool is_told = options.format || options.table.skip_rows;
  if (is_told || (!is_market(lines) && !starts_with_counts(lines, 1)))
    return renumbered(listed_arcs(lines, options, declared), options.source, lines.path());
  GraphFile file = is_market(lines)
                       ? read_market_graph(lines, options.two_sides.value_or(declared.two_sides.has_value()))
                       : read_as_classic(lines);
  if (options.source)
    file.source = static_cast<std::uint32_t>(source_between(0, file.content.rows() - 1, *options.source));
  return file;
}

// The arcs of a bipartite graph would all end on its second side, so it is undirected unless it says otherwise.
void follow_declarations(GraphFile& file, const Declarations& declared) {
  const std::optional<Lines> none;
  for (const auto& [place, kind, is_declared] :
       {std::tuple(declared.undirected, "undirected", true),
        std::tuple(declared.directed ? none : declared.bipartite, "bipartite", true),
        std::tuple(declared.hints_undirected, "undirected", false),
        std::tuple(declared.directed ? none : declared.hints_sides, "bipartite", false)}) {
    if (!place) continue;
    Sparse both_ways = undirected(file.content);
    if (has_all_arcs_of(file.content, both_ways)) return;
    if (is_declared) file.content = std::move(both_ways);
    file.notes.push_back(
        is_declared
            ? place->remark("it declares the graph {}, so each arc is followed both ways; --directed does not", kind)
            : place->remark(
                  "it calls the graph {}, and arcs are followed one way only; give --undirected or --directed", kind));
    return;
  }
}

}  // namespace

GraphFile read_graph(const std::string& path, const GraphOptions& options) {
  const std::string text = read_text(path);
  refuse_other_notations(text, path);
  const Lines lines(text, path);
  const Declarations declared = declarations_in(lines);
  GraphFile file = read_as_listed(lines, options, declared);
  if (!options.undirected) follow_declarations(file, declared);
  if (options.undirected == true) file.content = undirected(file.content);
  return file;
}

}  // namespace clfft::client
