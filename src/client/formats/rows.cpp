#include "formats/rows.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "formats/cells.hpp"
#include "formats/split_numbers.hpp"

namespace clfft::client {
namespace {

struct Table {
  std::vector<double> values;
  std::size_t rows = 0;
  std::size_t first_width = 0;
  std::optional<Lines> first_odd_row;  // The first that is not like the first.
  std::string oddity;
};

std::vector<std::size_t> empty_columns(const std::vector<std::string_view>& cells, std::size_t labels) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (cells[column].empty()) columns.push_back(labels + column + 1);
  }
  return columns;
}

// A word in the first row may be a heading, and one in the first column a label.
void append_row(Table& table, const std::vector<std::string_view>& cells, const Dialect& dialect,
                const TableFrame& frame, const Lines& row) {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    try {
      if (!cells[column].empty()) table.values.push_back(dialect.number(cells[column], row));
    } catch (const Error& error) {
      if (cells[column].starts_with('#')) throw;
      throw Error("{}{}{}", error.what(),
                  table.rows == 0 ? fmt::format("; if this is a heading, give --skip-rows {}", row.number()) : "",
                  column == 0 ? fmt::format("; if these are labels, give --skip-columns {}", frame.labels + 1) : "");
    }
  }
}

[[noreturn]] void refuse_empty_cell(const Lines& row, std::size_t column, const TableFrame& frame) {
  if (column == 1 && row.number() == frame.first->number()) {
    row.fail(
        "cell 1 is empty, so this may be a heading over row labels; --skip-rows {} --skip-columns 1 passes over both",
        row.number());
  }
  row.fail("cell {} is empty; write 0 if it is zero", column);
}

// A column that is empty in every row is a margin. Any other empty cell is a missing number.
Table read_table(const TableFrame& frame, const Dialect& dialect) {
  Table table;
  std::vector<std::size_t> margins;
  for (Lines lines = frame.rows; lines.next_content(); ++table.rows) {
    const std::vector<std::string_view> cells = dialect.cells(frame.values_in(lines.text()));
    if (cells.empty()) lines.fail("no number follows its {} labels", frame.labels);
    append_row(table, cells, dialect, frame, lines);
    const std::vector<std::size_t> empty = empty_columns(cells, frame.labels);
    const std::size_t width = cells.size() - empty.size();
    if (table.rows == 0) {
      margins = empty;
      table.first_width = width;
    }
    if (empty != margins) {
      std::vector<std::size_t> differing;
      std::ranges::set_symmetric_difference(empty, margins, std::back_inserter(differing));
      refuse_empty_cell(std::ranges::binary_search(empty, differing[0]) ? lines : *frame.first, differing[0], frame);
    }
    if (width != table.first_width && !table.first_odd_row) {
      table.first_odd_row = lines;
      table.oddity = fmt::format("this row has {} numbers, and that on line {} has {}", width, frame.first->number(),
                                 table.first_width);
      if (table.rows == 1 && width == table.first_width + 1)
        table.oddity += fmt::format("; if that is a heading over row labels, give --skip-rows {} --skip-columns {}",
                                    frame.first->number(), frame.labels + 1);
    }
  }
  return table;
}

// R quotes the names of its columns, though they be numbers.
void doubt_quoted_row(const TableFrame& frame) {
  const std::vector<std::string_view> cells = split_cells(frame.first->text(), frame.separator);
  const auto is_name = [](std::string_view cell) { return trim(cell).starts_with('"') && to_count(unquoted(cell)); };
  if (frame.heading || frame.options.skip_rows || !std::ranges::all_of(cells, is_name)) return;
  Lines below = *frame.first;
  if (!below.next_content() || below.text().find('"') != std::string_view::npos) return;
  frame.first->fail(
      "this row is ambiguous: it is quoted and the next is not, so it may be a heading; --skip-rows {} passes over it, "
      "and --skip-rows 0 keeps it",
      frame.first->number());
}

// pandas numbers both the rows and the columns from 0, and may be told to write either without the other.
void note_numbering(const Table& table, TableFrame& frame) {
  const bool is_named = frame.column_called({"index", "idx", "level_0", "row", "#"}) == 0U;
  if ((frame.heading ? !is_named : frame.separator == ' ') || table.rows < 2 || table.first_width < 2) return;
  const bool has_fractions = std::ranges::any_of(table.values, [](double value) { return value != std::floor(value); });
  const auto counts = [&](std::size_t count, std::size_t stride) {
    const double start = is_named && table.values[0] == 1 ? 1 : 0;
    for (std::size_t i = 0; i < count; ++i)
      if (table.values[i * stride] != start + static_cast<double>(i)) return false;
    return count > 2 || has_fractions || is_named;
  };
  const Lines& first = *frame.first;
  if (!is_named && frame.options.skip_rows != 0U && counts(table.first_width, 1)) {
    frame.notes.push_back(first.remark(
        "the first row counts from 0, and is read as data; if it is a heading, give --skip-rows {}", first.number()));
  }
  if (!frame.options.skip_columns && counts(table.rows, table.first_width)) {
    frame.notes.push_back(first.remark(
        "the first column counts the rows, and is read as data; if it is an index, give --skip-columns 1"));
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

Matrix read_rows(Lines lines, Purpose purpose, const TableOptions& options) {
  TableFrame frame(lines, options);
  if (!frame.first) {
    if (!frame.heading) throw Error("{}: it holds no numbers", lines.path());
    frame.heading->fail("the file ends without a row of numbers");
  }
  const Dialect dialect(frame);
  for (const auto& doubt : {doubt_separator(frame, dialect.separator()), dialect.doubt_of_point()})
    if (doubt) frame.notes.push_back(*doubt);
  frame.doubt_first_column();
  doubt_quoted_row(frame);

  Table table = read_table(frame, dialect);
  std::vector<std::size_t> shape{table.rows, table.first_width};
  if (frame.labels == 0 && is_classic(table, *frame.first, purpose)) {
    shape.assign(2, static_cast<std::size_t>(table.values[0]));
    table.values.erase(table.values.begin());
  } else if (table.first_odd_row) {
    table.first_odd_row->fail("{}", table.oddity);
  } else {
    note_numbering(table, frame);
  }
  return {.array = NpyArray::of(shape, table.values),
          .from_text = true,
          .without_ids = frame.ids_are_labels,
          .notes = std::move(frame.notes)};
}

}  // namespace clfft::client
