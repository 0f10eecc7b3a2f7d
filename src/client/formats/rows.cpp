#include "formats/rows.hpp"

#include <algorithm>
#include <cmath>

#include "formats/cells.hpp"

namespace clfft::client {
namespace {

struct Table {
  std::vector<double> values;
  std::size_t rows = 0;
  std::size_t first_width = 0;
  std::optional<Lines> first_odd_row;  // The first that is not like the first.
  std::string oddity;
};

std::vector<std::size_t> empty_columns(const std::vector<std::string_view>& cells) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (cells[column].empty()) columns.push_back(column + 1);
  }
  return columns;
}

// A column that is empty in every row is a margin. Any other empty cell is a missing number.
Table read_table(Lines lines) {
  const Dialect dialect(lines);
  Table table;
  std::vector<std::size_t> margins;
  std::size_t first_line = 0;
  for (; lines.next_content(); ++table.rows) {
    const std::vector<std::string_view> cells = dialect.cells(lines.text());
    for (const std::string_view cell : cells) {
      if (!cell.empty()) table.values.push_back(dialect.number(cell, lines));
    }
    const std::vector<std::size_t> empty = empty_columns(cells);
    const std::size_t width = cells.size() - empty.size();
    if (table.rows == 0) {
      margins = empty;
      table.first_width = width;
      first_line = lines.number();
    }
    if (empty != margins) {
      std::vector<std::size_t> differing;
      std::ranges::set_symmetric_difference(empty, margins, std::back_inserter(differing));
      const bool here = std::ranges::binary_search(empty, differing[0]);
      throw Error("{}, line {}: cell {} is empty; write 0 if it is zero", lines.path(),
                  here ? lines.number() : first_line, differing[0]);
    }
    if (width != table.first_width && !table.first_odd_row) {
      table.first_odd_row = lines;
      table.oddity =
          fmt::format("this row has {} numbers, and that on line {} has {}", width, first_line, table.first_width);
    }
  }
  return table;
}

// pandas and R leave the heading of their row labels empty.
void refuse_row_labels(const Lines& heading, const Lines& first) {
  const auto starts_empty = [](std::string_view line) { return trim(line, " \"").find_first_of(",;\t") == 0; };
  if (!starts_empty(heading.text()) || starts_empty(first.text()) || first.text().starts_with(' ')) return;
  heading.fail("the first column has no heading, so it seems to hold row labels; save the table without them");
}

// One column with decimal commas looks like two of integers, and only zeros that no integer has give it away.
void refuse_decimal_commas(Lines lines) {
  constexpr std::string_view digits = "0123456789";
  std::optional<Lines> telling;
  while (lines.next_content()) {
    const std::string_view row = trim(lines.text());
    const std::size_t comma = row.find_first_not_of(digits, row.starts_with('-') ? 1 : 0);
    if (comma == std::string_view::npos) continue;
    const std::string_view rest = row.substr(comma + 1);
    if (row[comma] != ',' || rest.find_first_not_of(digits) != std::string_view::npos) return;
    if (!telling && (row.starts_with("-0,") || (rest.size() > 1 && rest[0] == '0'))) telling = lines;
  }
  if (telling) {
    telling->fail("{} is ambiguous: two integers, or one number with a decimal comma; save it with decimal points",
                  excerpt(telling->text()));
  }
}

// Between rows of numbers it may be a gap that the author left, or a row whose values are all missing.
void note_empty_row(Lines lines, std::vector<std::string>& notes) {
  while (lines.next()) {
    const std::string_view row = trim(lines.text());
    if (row.empty() || !trim(row, " \t,;\"").empty()) continue;
    if (Lines later = lines; later.next_content()) {
      notes.push_back(fmt::format("{}, line {}: rows of empty cells are skipped", lines.path(), lines.number()));
    }
    return;
  }
}

// `first` stands at the first row.
bool is_classic(const Table& table, const Lines& first, Purpose purpose) {
  const double order = table.values[0];
  if (order < 1 || order != std::floor(order)) return false;
  const std::size_t count = table.values.size() - 1;
  const bool complete = order * order == static_cast<double>(count);
  if (table.first_odd_row && table.first_width == 1) {
    if (complete) return true;
    first.fail("it announces a matrix of {0} x {0}, and {1} numbers follow", order, count);
  }
  if (!complete) return false;
  // One more than a square is never a square, so these numbers are no square matrix by rows.
  if (purpose == Purpose::square) return true;
  if (purpose == Purpose::any && table.first_width == 1) {
    first.fail(
        "the file is ambiguous: a column of {0} numbers, or the size of a {1} x {1} matrix and its elements; "
        "save it as .npy or .mtx",
        count + 1, order);
  }
  return false;
}

}  // namespace

Matrix read_rows(Lines lines, Purpose purpose) {
  Matrix matrix{.array = {}, .from_text = true};
  Lines first = lines;
  for (;; lines = first) {
    if (!first.next_content()) {
      if (matrix.notes.empty()) throw Error("{}: it holds no numbers", lines.path());
      lines.fail("the file ends without a row of numbers");
    }
    if (!is_heading(first.text())) break;
    constexpr std::size_t most_headings = 16;
    if (matrix.notes.size() == most_headings) first.fail("no row of numbers within {} headings", most_headings);
    matrix.notes.push_back(
        fmt::format("{}, line {}: {} is taken for a heading", first.path(), first.number(), excerpt(first.text())));
  }

  if (!matrix.notes.empty()) refuse_row_labels(lines, first);
  refuse_decimal_commas(lines);
  note_empty_row(first, matrix.notes);
  Table table = read_table(lines);
  if (is_classic(table, first, purpose)) {
    const auto order = static_cast<std::size_t>(table.values[0]);
    table.values.erase(table.values.begin());
    matrix.array = NpyArray::of({order, order}, table.values);
    return matrix;
  }
  if (table.first_odd_row) table.first_odd_row->fail("{}", table.oddity);
  matrix.array = NpyArray::of({table.rows, table.first_width}, table.values);
  return matrix;
}

}  // namespace clfft::client
