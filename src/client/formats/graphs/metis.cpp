// METIS: "VERTICES EDGES [FORMAT [WEIGHTS]]", and then a line for each vertex with its neighbours, counted from 1.
#include <algorithm>
#include <utility>

#include "formats/graphs/arcs.hpp"
#include "formats/input.hpp"

namespace clfft::client {
namespace {

std::vector<std::string_view> metis_words(const Lines& lines) {
  return split_words(lines.text().substr(0, lines.text().find_first_of("%#")), " \t,;\"");
}

// An empty line is a vertex without neighbours.
bool next_vertex(Lines& lines) {
  while (lines.next()) {
    if (!metis_words(lines).empty() || is_empty_row(lines.text())) return true;
  }
  return false;
}

struct MetisHeader {
  std::size_t vertices = 0, edges = 0;
  std::size_t lead = 0;  // Numbers before a vertex's neighbours: its size and weights.
  std::size_t step = 1;  // Numbers for each neighbour.
};

MetisHeader read_metis_header(Lines& lines) {
  if (!lines.next_content()) lines.fail("there is no METIS graph in the file");
  const std::vector<std::string_view> words = metis_words(lines);
  if (words.size() < 2 || words.size() > 4) lines.fail("a METIS file starts with VERTICES EDGES [FORMAT [WEIGHTS]]");
  MetisHeader header{lines.parse_count(words[0], "the number of vertices"),
                     lines.parse_count(words[1], "the number of edges")};
  if (header.vertices == 0) lines.fail("the METIS graph has no vertices");
  // Its three digits say whether there are sizes of vertices, weights of vertices, and weights of edges.
  const std::size_t format = words.size() > 2 ? lines.parse_count(words[2], "the format") : 0;
  if (format > 111 || format / 10 % 10 > 1 || format % 10 > 1) lines.fail("{} is no METIS format", format);
  const std::size_t weights = words.size() > 3 ? lines.parse_count(words[3], "the number of weights") : 1;
  header.lead = format / 100 + format / 10 % 10 * std::min(std::max<std::size_t>(weights, 1), lines.bytes_left());
  header.step = 1 + format % 10;
  return header;
}

void require_symmetry(const ListedArcs& arcs, std::string_view path) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> sorted;
  for (std::size_t i = 0; i < arcs.ends.size(); i += 2) sorted.emplace_back(arcs.ends[i], arcs.ends[i + 1]);
  std::ranges::sort(sorted);
  for (const auto& [from, to] : sorted) {
    if (!std::ranges::binary_search(sorted, std::pair(to, from)))
      throw Error("{}: the METIS vertex {} has the neighbour {}, but not the other way round", path, from, to);
  }
}

struct Outline {
  bool is_whole = true;    // It holds nothing but whole numbers.
  bool is_uniform = true;  // As many on each line that has any, as in an edge list.
  std::size_t lines = 0;   // After the first, and up to the last that has any.
};

// It stops once there are more than `most` lines.
Outline outline_of(Lines lines, std::size_t most) {
  Outline outline;
  const std::size_t width = metis_words(lines).size();
  for (std::size_t line = 1; outline.is_whole && outline.lines <= most && next_vertex(lines); ++line) {
    const std::vector<std::string_view> words = metis_words(lines);
    if (words.empty()) continue;
    outline.lines = line;
    outline.is_uniform = outline.is_uniform && words.size() == width;
    outline.is_whole = std::ranges::all_of(words, [](std::string_view word) { return to_count(word).has_value(); });
  }
  return outline;
}

}  // namespace

ListedArcs read_metis(Lines lines) {
  const MetisHeader header = read_metis_header(lines);
  ListedArcs arcs{.count = header.vertices, .source = 1};
  for (std::size_t vertex = 1; next_vertex(lines); ++vertex) {
    const std::vector<std::string_view> words = metis_words(lines);
    if (vertex > header.vertices && words.empty()) continue;
    if (vertex > header.vertices) lines.fail("the METIS file has more than its {} vertices", header.vertices);
    if (words.size() < header.lead || (words.size() - header.lead) % header.step != 0)
      lines.fail("the METIS vertex {} lacks a weight", vertex);
    for (std::size_t i = header.lead; i < words.size(); i += header.step) {
      const std::size_t neighbour = lines.parse_count(words[i], "a METIS neighbour");
      if (neighbour < 1 || neighbour > header.vertices)
        lines.fail("the METIS neighbour {} is outside 1 to {}", neighbour, header.vertices);
      arcs.add(vertex, neighbour);
    }
  }
  if (const std::size_t listed = arcs.ends.size() / 2; listed % 2 != 0 || listed / 2 != header.edges)
    lines.fail("the METIS file announces {} edges, each listed twice, and lists {} neighbours", header.edges, listed);
  require_symmetry(arcs, lines.path());
  return arcs;
}

std::optional<ListedArcs> read_if_metis(const Lines& lines) {
  const std::string extension = input_extension(lines.path());
  const bool is_named = extension == ".graph" || extension == ".metis" || extension == ".mgraph";
  Lines first = lines;
  if (!first.next_content()) return std::nullopt;
  const std::vector<std::string_view> words = metis_words(first);
  const auto is_count = [](std::string_view word) { return to_count(word).has_value(); };
  if (words.size() < 2 || words.size() > 4 || !std::ranges::all_of(words, is_count)) return std::nullopt;
  const std::size_t vertices = *to_count(words[0]);
  const Outline outline = outline_of(first, is_named ? SIZE_MAX : vertices);
  if (outline.lines == 0 || (!is_named && outline.lines > vertices)) return std::nullopt;

  std::optional<ListedArcs> arcs;
  try {
    arcs = read_metis(lines);
  } catch (const Error& error) {
    // A line for each vertex is chance in the shortest edge lists.
    const bool has_its_lines = outline.lines == vertices;
    const bool is_meant = outline.is_uniform ? is_named && has_its_lines && vertices > 2 : is_named || has_its_lines;
    if (!outline.is_whole || !is_meant) return std::nullopt;
    throw Error("{}; if it is no METIS file, give --read-as edges or --read-as adjacency", error.what());
  }
  if (is_named || !outline.is_uniform) return arcs;
  first.fail(
      "the file is ambiguous: it is a sound METIS graph, and also an edge list; give --read-as metis or --read-as "
      "edges");
}

}  // namespace clfft::client
