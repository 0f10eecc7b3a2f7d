// The formats of the DIMACS challenges: "p KIND VERTICES ARCS", and then lines that start with a letter for their kind.
#include <algorithm>
#include <array>

#include "formats/graphs/arcs.hpp"

namespace clfft::client {
namespace {

// The words of the next line that is no comment, or none at the end.
std::vector<std::string> next_statement(Lines& lines) {
  while (lines.next_content()) {
    const std::string line = lower_case(lines.text());
    const std::vector<std::string_view> words = split_words(line, " \t,;\"");
    if (!words[0].starts_with('c')) return {words.begin(), words.end()};
  }
  return {};
}

std::size_t dimacs_vertex(const Lines& lines, const std::vector<std::string>& words, std::size_t place,
                          std::size_t vertices) {
  if (place >= words.size()) lines.fail("this DIMACS line lacks a vertex");
  const std::size_t id = lines.parse_count(words[place], "a DIMACS vertex");
  if (id < 1 || id > vertices) lines.fail("the DIMACS vertex {} is outside 1 to {}", id, vertices);
  return id;
}

}  // namespace

bool is_dimacs(Lines lines) {
  const std::vector<std::string> words = next_statement(lines);
  return words.size() >= 4 && words[0] == "p" && !to_number(words[1]) && to_count(words.back());
}

ListedArcs read_dimacs(Lines lines) {
  const std::vector<std::string> problem = next_statement(lines);
  constexpr std::array kinds{"sp", "max", "min", "asn", "edge", "edges", "col", "tw"};
  if (std::ranges::count(kinds, problem[1]) == 0 || problem.size() != 4) {
    lines.fail("this is a DIMACS file of the kind {}; a graph has \"p KIND VERTICES ARCS\", with one of {}",
               excerpt(problem[1]), fmt::join(kinds, ", "));
  }
  const std::size_t vertices = lines.parse_count(problem[2], "the number of vertices");
  const std::size_t announced = lines.parse_count(problem[3], "the number of arcs");
  if (vertices == 0) lines.fail("the DIMACS graph has no vertices");
  const auto vertex = [&](const std::vector<std::string>& words, std::size_t place) {
    return dimacs_vertex(lines, words, place, vertices);
  };

  ListedArcs arcs{.count = vertices, .source = 1};
  std::size_t listed = 0;
  bool has_edges = false;
  for (std::vector<std::string> words; !(words = next_statement(lines)).empty();) {
    if (problem[1] == "tw") words.insert(words.begin(), "e");  // The PACE challenge's edges have no letter.
    if (words[0] == "a" || words[0] == "e") {
      const std::size_t from = vertex(words, 1), to = vertex(words, 2);
      arcs.add(from, to);
      if (words[0] != "a") arcs.add(to, from), has_edges = true;
      ++listed;
    } else if (words[0] == "n") {
      if (words.back() == "s") arcs.source = vertex(words, 1);
    } else if (words[0] != "d" && words[0] != "v" && words[0] != "x") {  // These tell how a graph was generated.
      lines.fail("no line of a DIMACS graph starts with {}", excerpt(words[0]));
    }
  }
  // Some of the colouring benchmarks count each edge twice.
  if (listed != announced && (!has_edges || 2 * listed != announced))
    lines.fail("the DIMACS file announces {} arcs, and has {}", announced, listed);
  return arcs;
}

}  // namespace clfft::client
