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
