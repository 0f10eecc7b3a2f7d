#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>

#include "formats/cells.hpp"
#include "formats/graphs/arcs.hpp"
#include "formats/headings.hpp"

namespace clfft::client {
namespace {

using EdgeCells = std::vector<std::string_view>;

// Further columns may hold anything, so it is the one that follows the first id. But 1,234 before a stronger one is
// never taken for two vertices.
char separator_in(std::string_view line) {
  line = trim(line, " \t\"");
  const std::size_t stronger = line.find_first_of(" \t;");
  const std::string_view start = line.substr(0, stronger);
  const bool is_one_number = stronger != std::string_view::npos && is_grouped(start, ',');
  const std::string_view after =
      trim(line.substr(std::min(line.size(), is_one_number ? stronger : line.find_first_of(" \t,;"))));
  return after.starts_with(',') || after.starts_with(';') ? after[0] : ' ';
}

// NumPy saves 7 as 7.0 or 7.000e+00. But 7.000 may be seven thousand, and a spreadsheet rounds 123456789012 to
// 1.23457E+11.
VertexId vertex_of(std::string_view word, const Lines& lines) {
  if (const std::optional<VertexId> id = to_vertex_id(word)) return *id;
  const std::optional<double> value = word.starts_with('#') ? lines.parse_number(word) : to_number(word);
  if (!value || *value != std::floor(*value) || word.ends_with(".000") ||
      word.find_first_of(".eEdD") == std::string_view::npos)
    lines.fail("a vertex must be a whole number of 64 bits, and is {}", excerpt(word));
  const double size = std::abs(*value);
  const auto digits = std::ranges::count_if(word.substr(0, word.find_first_of("eEdD")),
                                            [](unsigned char letter) { return std::isdigit(letter) != 0; });
  if (size >= 0x1p53 || (size >= 1e11 && size >= std::pow(10.0, static_cast<double>(digits))))
    lines.fail("the vertex {} may have been rounded; save ids as integers", excerpt(word));
  return {static_cast<std::uint64_t>(static_cast<std::int64_t>(*value)), *value < 0};
}

// "1 234" between tabs may be one id.
void refuse_spaced_ids(const Lines& row) {
  if (row.text().find('\t') == std::string_view::npos || row.text().find(' ') == std::string_view::npos) return;
  const EdgeCells cells = split_words(row.text(), "\t");
  for (const std::string_view cell : std::span(cells).first(std::min<std::size_t>(cells.size(), 2))) {
    if (!is_grouped(unquoted(cell), ' ')) continue;
    row.fail("{} is ambiguous: its space may separate cells or thousands; give --separator space, or save it without",
             excerpt(cell));
  }
}

class EdgeReader {
 public:
  EdgeReader(const Lines& lines, const GraphOptions& options)
      : frame_(lines, options.table), is_adjacency_(options.format == GraphFormat::adjacency) {
    if (!frame_.first)
      throw Error("{}: it holds no edges{}", lines.path(),
                  frame_.heading ? "; vertices must be integers, and not names" : "");
    if (is_adjacency_) return;
    find_columns();
    if (frame_.separator == '\t') count_tabs();
  }

  ListedArcs read() {
    for (Lines row = frame_.rows; row.next_content(); ++rows_) {
      char separator = by_heading_ ? frame_.separator : separator_in(row.text());
      if (!by_heading_ && separator == ' ' && has_tabbed_cells(row.text())) separator = '\t';
      if (!by_heading_ && separator == ' ') refuse_spaced_ids(row);
      const EdgeCells cells = cells_of(row.text(), separator);
      if (is_adjacency_ && !cells.empty()) {
        const std::uint64_t from = id_of(cells[0], row);
        for (const std::string_view cell : std::span(cells).subspan(1)) arcs_.add(from, id_of(cell, row));
        continue;
      }
      add_edge(cells, row);
      if (separator != ' ' || frame_.separator == '\t') pass_quoted_lines(row, separator == ' ' ? '\t' : separator);
    }
    if (arcs_.ends.empty()) throw Error("{}: it holds no edges", frame_.rows.path());
    if (!is_adjacency_) {
      doubt_counts();
      note_further_columns();
    }
    arcs_.notes = std::move(frame_.notes);
    return std::move(arcs_);
  }

 private:
  void find_columns() {
    const auto from = frame_.column_called({"source", "from", "src", "source_id", "from_id", "fromnodeid"});
    const auto to = frame_.column_called({"target", "to", "dst", "destination", "target_id", "to_id", "tonodeid"});
    if (from && to) from_ = *from, to_ = *to;
    type_ = frame_.column_called({"type"});
    by_heading_ = frame_.options.separator || frame_.labels > 0 || from_ != 0 || to_ != 1;
    if (!frame_.heading) return;
    frame_.doubt_first_column();
    frame_.notes.push_back(fmt::format("{}: arcs lead from column {} to column {}", frame_.rows.path(),
                                       frame_.labels + from_ + 1, frame_.labels + to_ + 1));
  }

  // Two tabs in a row may only align the columns. They hold an empty cell if a line without any has as many tabs.
  void count_tabs() {
    const auto is_full = [](std::string_view line) {
      const EdgeCells cells = split_cells(line, '\t');
      return cells.size() > 1 && std::ranges::none_of(cells, [](auto cell) { return unquoted(cell).empty(); });
    };
    Lines line = frame_.heading.value_or(*frame_.first);
    while (!is_full(line.text()))
      if (!line.next_content()) return;
    tabs_ = std::ranges::count(line.text(), '\t');
  }

  [[nodiscard]] bool has_tabbed_cells(std::string_view row) const {
    if (!tabs_ || std::ranges::count(row, '\t') != *tabs_) return false;
    const std::string_view ends = row.substr(0, row.find('\t', row.find('\t') + 1));
    return std::ranges::all_of(split_words(ends, "\t"),
                               [](auto cell) { return unquoted(cell).find(' ') == std::string_view::npos; });
  }

  [[nodiscard]] EdgeCells cells_of(std::string_view row, char separator) const {
    row = frame_.values_in(row);
    if (separator == ' ' && !by_heading_) return split_words(row, " \t\"");
    EdgeCells cells = filled_cells(row, separator);
    std::ranges::transform(cells, cells.begin(), unquoted);
    return cells;
  }

  std::uint64_t id_of(std::string_view cell, const Lines& row) {
    const VertexId id = vertex_of(cell, row);
    arcs_.has_negative_ids = arcs_.has_negative_ids || id.is_negative;
    has_huge_ids_ = has_huge_ids_ || (!id.is_negative && id.bits > INT64_MAX);
    if (arcs_.has_negative_ids && has_huge_ids_)
      row.fail("no type of 64 bits holds both a negative id and one of 2^63 or more");
    return id.bits;
  }

  void add_edge(const EdgeCells& cells, const Lines& row) {
    if (cells.size() <= std::max(from_, to_)) {
      row.fail("an edge has two vertices, and this is {}{}", excerpt(row.text()),
               frame_.heading ? "" : "; if the lines are adjacency lists, give --read-as adjacency");
    }
    const std::uint64_t from = id_of(cells[from_], row), to = id_of(cells[to_], row);
    arcs_.add(from, to);
    // Gephi says so of each edge.
    if (type_ && *type_ < cells.size() && lower_case(cells[*type_]) == "undirected") arcs_.add(to, from);

    if (rows_ == 0) first_cells_ = cells;
    if (rows_ > 0) least_ = std::min(least_, cells.size()), most_ = std::max(most_, cells.size());
    all_whole_ = all_whole_ &&
                 std::ranges::all_of(std::span(cells).subspan(2), [](auto cell) { return to_count(cell).has_value(); });
  }

  // A quoted cell may hold line breaks.
  static void pass_quoted_lines(Lines& row, char separator) {
    const auto is_odd = [&] { return std::ranges::count(row.whole_text(), '"') % 2 == 1; };
    if (!is_odd() || !trim(split_cells(row.whole_text(), separator).back()).starts_with('"')) return;
    const Lines opening = row;
    do {
      if (!row.next()) opening.fail("its quoted cell is never closed");
    } while (!is_odd());
  }

  // A first line of sizes, as Matrix Market and many others have, looks like an edge.
  void doubt_counts() {
    const bool is_last_count = rows_ > 1 && first_cells_.size() <= 3 && to_count(first_cells_.back()) == rows_ - 1;
    if (frame_.heading || frame_.options.skip_rows || !is_last_count) return;
    if (arcs_.ends[0] < std::ranges::max(std::span(arcs_.ends).subspan(2))) return;
    const std::string doubt = frame_.first->remark(
        "{} is ambiguous: an edge, or the numbers of vertices and edges; --skip-rows {} passes over it, and "
        "--skip-rows 0 keeps it",
        excerpt(frame_.first->text()), frame_.first->number());
    if (least_ == most_ && least_ != first_cells_.size()) throw Error("{}", doubt);
    if (rows_ > 2) frame_.notes.push_back(doubt + ". It is read as an edge");
  }

  void note_further_columns() {
    const std::size_t least = std::min(least_, first_cells_.size()), most = std::max(most_, first_cells_.size());
    if (most == 2) return;
    frame_.notes.push_back(fmt::format(
        "{}: {} two of its {} columns are taken for the edges{}", frame_.rows.path(),
        by_heading_ ? "only" : "the first", most,
        least != most && all_whole_ ? "; if its lines are adjacency lists, give --read-as adjacency or metis" : ""));
  }

  TableFrame frame_;
  bool is_adjacency_;
  bool by_heading_ = false;  // The columns are those of the frame's separator.
  std::size_t from_ = 0, to_ = 1;
  std::optional<std::size_t> type_;
  std::optional<std::ptrdiff_t> tabs_;  // in a row whose cells they separate

  ListedArcs arcs_;
  bool has_huge_ids_ = false;
  std::size_t rows_ = 0;
  EdgeCells first_cells_;
  std::size_t least_ = SIZE_MAX, most_ = 0;  // cells in any later row
  bool all_whole_ = true;                    // of the further columns
};

}  // namespace

ListedArcs read_edge_list(Lines lines, const GraphOptions& options) { return EdgeReader(lines, options).read(); }

}  // namespace clfft::client
