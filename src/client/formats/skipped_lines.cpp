#include "formats/skipped_lines.hpp"

#include <algorithm>

#include "formats/cell_kinds.hpp"
#include "formats/cells.hpp"

namespace clfft::client {
namespace {

bool is_marked_number(std::string_view cell) { return kind_of(trim(cell, " \t\"#%")) == CellKind::number; }

class RowShape {
 public:
  explicit RowShape(const TableFrame& frame)
      : separator_(frame.separator),
        cells_(split_cells(frame.first->text(), separator_)),
        filled_(filled_cells(frame.first->text(), separator_).size()),
        starts_with_label_(frame.labels > 0 || kind_of(unquoted(cells_[0])) == CellKind::text) {}

  // Tabs alone are a blank line, unless they are as many as a row has.
  [[nodiscard]] bool is_emptied(std::string_view line) const {
    return is_empty_row(line) &&
           (!trim(line).empty() || (separator_ == '\t' && std::ranges::count(line, '\t') + 1 == std::ssize(cells_)));
  }

  [[nodiscard]] bool fits_comment(const Lines& line) const {
    const std::string_view whole = line.whole_text();
    const std::size_t mark = whole.find_first_of("#%/", line.text().size());
    if (mark == std::string_view::npos || whole[mark] == '/' || line.frames_remark()) return false;
    const std::vector<std::string_view> cells = split_cells(whole, separator_);
    const std::string_view marked = unquoted(cells[split_cells(whole.substr(0, mark + 1), separator_).size() - 1]);
    const bool has_number = std::ranges::any_of(cells, is_marked_number);
    if (kind_of(marked) >= CellKind::perhaps_failure) {
      const auto is_text = [](std::string_view cell) { return kind_of(unquoted(cell)) == CellKind::text; };
      if (cells.size() == 1) return filled_ == 1;
      if (separator_ != ' ') return has_number || std::ranges::none_of(cells, is_text);
    }
    if (!is_empty_row(line.text()) || !has_number || (separator_ == ' ' && trim(marked, "#%").empty())) return false;
    // Turkish writes a percentage as %12.
    const bool is_commented_out =
        is_marked_number(marked) && !starts_with_label_ && (marked.starts_with('#') || marked.starts_with("% "));
    return !is_commented_out && (cells.size() == cells_.size() || filled_cells(whole, separator_).size() == filled_);
  }

 private:
  char separator_;
  std::vector<std::string_view> cells_;
  std::size_t filled_;
  bool starts_with_label_;
};

}  // namespace

std::vector<std::string> doubt_skipped_lines(const TableFrame& frame) {
  const RowShape shape(frame);
  std::vector<std::string> notes;
  bool told_of_empty = false, told_of_comment = false;
  for (Lines line = frame.rows; line.next_without_comment();) {
    if (line.number() <= frame.options.skip_rows) continue;
    if (!told_of_empty && shape.is_emptied(line.whole_text())) {
      notes.push_back(line.remark("rows of empty cells are skipped"));
      told_of_empty = true;
    } else if (!told_of_comment && shape.fits_comment(line)) {
      notes.push_back(
          line.remark("{} is skipped as a comment, as are any others like it; it may be an error cell, or a label that "
                      "needs quotes",
                      excerpt(line.whole_text().substr(line.text().size()))));
      told_of_comment = true;
    }
  }
  return notes;
}

}  // namespace clfft::client
