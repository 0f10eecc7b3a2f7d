// A # starts a comment, but a spreadsheet also writes a failed formula with one, in the words of its own language. To
// take that for a comment would lose a row. So the word must look like such a failure, and its line like a row.
#include <algorithm>
#include <array>
#include <span>

#include "formats/cell_kinds.hpp"
#include "formats/cells.hpp"
#include "formats/text.hpp"

namespace clfft::client {
namespace {

bool is_remark(std::string_view line) {
  line = trim(line, " \t\"");
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

// The first # that is no part of a name, as those of C#, body_#1 and "Item #2" are.
std::size_t first_free_hash(std::string_view line) {
  constexpr std::string_view word_ends = " \t,;\"=";
  bool quoted = false;
  for (std::size_t scanned = 0; scanned < line.size();) {
    const std::size_t hash = line.find('#', scanned);
    if (hash == std::string_view::npos) break;
    std::string_view before = line.substr(scanned, hash - scanned);
    quoted = quoted != (std::ranges::count(before, '"') % 2 == 1);
    if (quoted) before = trim(before);
    if (kind_of(before.substr(before.find_last_of(word_ends) + 1)) != CellKind::text) return hash;
    scanned = line.find_first_of(quoted ? "\"" : word_ends, hash);
    if (quoted && scanned == std::string_view::npos) return hash;
  }
  return std::string_view::npos;
}

using CellKinds = std::vector<CellKind>;

CellKinds kinds_in(std::string_view line, char separator) {
  CellKinds kinds;
  for (const std::string_view cell : filled_cells(line, separator)) kinds.push_back(kind_of(unquoted(cell)));
  return kinds;
}

bool holds_values(const CellKinds& kinds) {
  return std::ranges::any_of(kinds, [](CellKind kind) { return kind >= CellKind::number; });
}

// The rows that stand next to a line, where there are any.
struct Surroundings {
  std::array<std::string_view, 2> rows;
  std::string_view separators;

  [[nodiscard]] bool is_row(std::string_view row) const {
    return std::ranges::any_of(separators, [&](char separator) { return holds_values(kinds_in(row, separator)); });
  }

  // Whether a failure that has a separator beside it is a cell, however the rows around it look. But a remark may
  // follow a tab at the end of a row, and a heading may start with #M/Z.
  [[nodiscard]] bool prove(std::string_view line, const CellKinds& kinds, std::size_t cell, char separator) const {
    if (separator == ' ' || kinds[cell] < CellKind::perhaps_failure) return false;
    const bool number_follows = std::ranges::count(std::span(kinds).subspan(cell), CellKind::number) > 0;
    if (kinds[cell] == CellKind::perhaps_failure) return cell > 0 && number_follows;
    if (number_follows || (cell > 0 && separator != '\t')) return true;
    const std::size_t width = split_cells(line, separator).size();
    const auto is_as_wide = [&](std::string_view row) { return split_cells(row, separator).size() == width; };
    return width > 1 && std::ranges::count(kinds, CellKind::text) == 0 && std::ranges::any_of(rows, is_as_wide);
  }

  // Whether the # in this cell may be other than the start of a remark.
  [[nodiscard]] bool allow(const CellKinds& kinds, std::size_t cell, char separator, bool is_label) const {
    const auto others = std::span(kinds).subspan(1);
    const bool all_values = !others.empty() && std::ranges::count(others, CellKind::text) == 0 && holds_values(kinds);
    // Words after a failure are a remark's, unless other rows show that they are not.
    if (kinds[cell] == CellKind::failure)
      return !rows[0].empty() || !rows[1].empty() || cell + 1 == kinds.size() || all_values;
    if (cell > 0) return false;
    if (kinds[cell] != CellKind::perhaps_failure) return is_label && all_values;  // such as Run #1, or "#1"
    return (is_row(rows[0]) && is_row(rows[1])) ||
           (separator != ' ' && std::ranges::count(others, CellKind::number) > 0);
  }

  // Whether the line has values and text where a row has; a failure may stand for either. Lone cells must agree with
  // both rows.
  [[nodiscard]] bool fit(const CellKinds& kinds, char separator) const {
    const auto alike = [&](std::string_view row) {
      const auto agrees = [](CellKind kind, CellKind other) {
        return kind == CellKind::failure || (kind == CellKind::text) == (other == CellKind::text);
      };
      if (kinds.size() > 1) return std::ranges::equal(kinds, kinds_in(row, separator), agrees);
      const std::string_view values = row.substr(0, row.find('#', 1));
      return std::ranges::all_of(separators, [&](char any) { return kinds_in(values, any).size() <= 1; });
    };
    const auto present = std::ranges::count_if(rows, [&](std::string_view row) { return is_row(row); });
    const auto fitting = std::ranges::count_if(rows, [&](std::string_view row) { return is_row(row) && alike(row); });
    return fitting == present || (kinds.size() > 1 && fitting > 0);
  }
};

}  // namespace

std::string_view Lines::next_row() const {
  constexpr int most_passed = 64;  // so that a file of remarks takes linear time
  Lines later = *this;
  for (int passed = 0; passed < most_passed && later.next(); ++passed) {
    if (!is_empty_row(later.line_) && !is_remark(later.line_)) return later.line_;
  }
  return {};
}

bool Lines::frames_remark() const {
  const auto is_prose = [](std::string_view line) {
    return is_remark(line) && kind_of(trim(line, " \t,;\"")) == CellKind::text;
  };
  Lines later = *this;
  return trim(trim(whole_line_, " \t,;"), "# \t").empty() &&
         (is_prose(line_before_) || (later.next() && is_prose(later.line_)));
}

bool Lines::hash_is_in_a_cell(std::size_t hash) const {
  const std::string_view before = line_.substr(0, hash);
  const CellKind word = kind_of(line_.substr(hash, line_.find_first_of(" \t,;\"", hash) - hash));
  const bool may_be_label = !trim(before).empty() && before.find_first_of(",;\t") == std::string_view::npos;
  if ((word == CellKind::text && !may_be_label) || frames_remark()) return false;

  const Surroundings around{{row_before_, next_row()}, separator_ ? std::string_view(&*separator_, 1) : ";\t, "};
  const bool above_heading =
      !around.is_row(around.rows[0]) && !around.rows[1].empty() && !around.is_row(around.rows[1]);
  if (above_heading) return false;
  return std::ranges::any_of(around.separators, [&](char separator) {
    const CellKinds kinds = kinds_in(line_, separator);
    const std::size_t cell = std::max<std::size_t>(split_cells(line_.substr(0, hash + 1), separator).size(), 1) - 1;
    const bool is_label = may_be_label && kind_of(unquoted(before)) < CellKind::number;
    return cell < kinds.size() && (around.prove(line_, kinds, cell, separator) ||
                                   (around.allow(kinds, cell, separator, is_label) && around.fit(kinds, separator)));
  });
}

std::size_t Lines::comment_start() const {
  const std::string_view content = trim(line_);
  if (content.starts_with('%') || content.starts_with("//")) return 0;
  const std::size_t hash = first_free_hash(line_);
  if (hash == std::string_view::npos) return hash;
  // Old Windows programs print 1.#INF and 1.#QNAN.
  if (line_.substr(0, hash).ends_with('.')) return std::string_view::npos;
  // A remark may follow the cells.
  Lines cells = *this;
  cells.line_ = line_.substr(0, std::min(line_.find(" # ", hash), line_.find("\t# ", hash)));
  return cells.hash_is_in_a_cell(hash) ? cells.line_.size() : hash;
}

}  // namespace clfft::client
