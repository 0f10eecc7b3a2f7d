// A # starts a comment, but a spreadsheet also writes a failed formula with one, in the words of its own language. To
// take that for a comment would lose a row. So the word must look like such a failure, and its line like a row.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <span>

#include "formats/cells.hpp"
#include "formats/text.hpp"

namespace clfft::client {
namespace {

enum class CellKind : std::uint8_t { text, empty, number, perhaps_failure, failure };

bool is_remark(std::string_view line) {
  line = trim(line, " \t\"");
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

// Nearly all failures are capitals that end in ! or ?, or hold a slash: #WERT!, #¿NOMBRE?, #N/B, #Н/Д. A cell that is
// too narrow shows ####, and financial add-ins give a reason: #N/A Invalid Security.
CellKind kind_of_hash_word(std::string_view word) {
  constexpr std::array unmarked{"#NV",         "#YOK",          "#HIÁNYZIK", "#NENÍ_K_DISPOZICI",
                                "#NEDOSTUPNÝ", "#GETTING_DATA", "#Error"};
  if (word.size() > 5 && word.starts_with("#N/A ") && std::isupper(static_cast<unsigned char>(word[5])) != 0)
    return CellKind::failure;
  if (word.size() < 3 || word.find_first_of(blanks) != std::string_view::npos) return CellKind::text;
  if (trim(word, "#").empty() || std::ranges::count(unmarked, word) != 0) return CellKind::failure;
  const auto initial = static_cast<unsigned char>(word[1]);
  if (std::isupper(initial) == 0 && initial < 0x80) return CellKind::text;
  if (word.ends_with('!') || word.ends_with('?')) return CellKind::failure;
  if (std::ranges::any_of(word, [](unsigned char letter) { return std::islower(letter) != 0; })) return CellKind::text;
  if (word.find('/') != std::string_view::npos) return CellKind::failure;
  return initial < 0x80 ? CellKind::perhaps_failure : CellKind::text;
}

CellKind kind_of(std::string_view cell) {
  if (cell.empty()) return CellKind::empty;
  if (cell.starts_with('#')) return kind_of_hash_word(cell);
  const bool has_digit = cell.find_first_of("0123456789") != std::string_view::npos;
  const bool is_numeral = has_digit && cell.find_first_not_of("0123456789+-.,eE") == std::string_view::npos;
  return is_numeral || to_number(cell) ? CellKind::number : CellKind::text;
}

using CellKinds = std::vector<CellKind>;

CellKinds kinds_in(std::string_view line, char separator) {
  CellKinds kinds;
  for (const std::string_view cell : split_cells(line, separator)) kinds.push_back(kind_of(unquoted(cell)));
  while (!kinds.empty() && kinds.back() == CellKind::empty) kinds.pop_back();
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

  // Whether the # in this cell may be other than the start of a remark.
  [[nodiscard]] bool allow(const CellKinds& kinds, std::size_t cell, char separator, bool is_label) const {
    const auto others = std::span(kinds).subspan(1);
    const bool all_values = !others.empty() && std::ranges::count(others, CellKind::text) == 0 && holds_values(kinds);
    // Words after a failure are a remark's, unless other rows show that they are not.
    if (kinds[cell] == CellKind::failure)
      return !rows[0].empty() || !rows[1].empty() || cell + 1 == kinds.size() || all_values;
    if (cell > 0) return false;
    if (kinds[cell] != CellKind::perhaps_failure) return is_label && all_values;  // such as "Run #1"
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

// A line of #### beside a remark is its frame.
bool Lines::frames_remark() const {
  const auto is_prose = [](std::string_view line) {
    return is_remark(line) && kind_of(unquoted(line)) == CellKind::text;
  };
  Lines later = *this;
  return trim(line_, "# \t").empty() && (is_prose(line_before_) || (later.next() && is_prose(later.line_)));
}

bool Lines::hash_is_in_a_cell(std::size_t hash) const {
  const std::string_view before = line_.substr(0, hash);
  const CellKind word = kind_of_hash_word(line_.substr(hash, line_.find_first_of(" \t,;\"", hash) - hash));
  const bool may_be_label = !trim(before, " \t\"").empty() && before.find_first_of(",;\t") == std::string_view::npos;
  if ((word == CellKind::text && !may_be_label) || frames_remark()) return false;

  const Surroundings around{{row_before_, next_row()}, separator_ ? std::string_view(&*separator_, 1) : ";\t, "};
  const bool above_heading =
      !around.is_row(around.rows[0]) && !around.rows[1].empty() && !around.is_row(around.rows[1]);
  if (above_heading) return false;
  return std::ranges::any_of(around.separators, [&](char separator) {
    const CellKinds kinds = kinds_in(line_, separator);
    const std::size_t cell = std::max<std::size_t>(split_cells(line_.substr(0, hash + 1), separator).size(), 1) - 1;
    const bool is_label = may_be_label && kind_of(unquoted(before)) == CellKind::text;
    return cell < kinds.size() && around.allow(kinds, cell, separator, is_label) && around.fit(kinds, separator);
  });
}

std::size_t Lines::comment_start() const {
  const std::string_view content = trim(line_);
  if (content.starts_with('%') || content.starts_with("//")) return 0;
  const std::size_t hash = line_.find('#');
  if (hash == std::string_view::npos) return hash;
  // Old Windows programs print 1.#INF and 1.#QNAN.
  if (line_.substr(0, hash).ends_with('.')) return std::string_view::npos;
  // A remark may follow the cells.
  Lines cells = *this;
  cells.line_ = line_.substr(0, std::min(line_.find(" # ", hash), line_.find("\t# ", hash)));
  return cells.hash_is_in_a_cell(hash) ? cells.line_.size() : hash;
}

}  // namespace clfft::client
