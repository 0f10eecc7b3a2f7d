#include "formats/headings.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include "formats/cell_kinds.hpp"
#include "formats/cells.hpp"
#include "formats/skipped_lines.hpp"

namespace clfft::client {
namespace {

using Cells = std::vector<std::string_view>;

bool is_quoted(std::string_view cell) { return trim(cell).starts_with('"'); }

// pandas and R leave the heading of their row labels empty, and call it so when they have read it back.
bool is_unnamed(std::string_view cell) {
  cell = unquoted(cell);
  return cell.empty() || cell.starts_with("Unnamed: 0") || cell == "...1";
}

bool is_number(std::string_view cell) { return kind_of(unquoted(cell)) == CellKind::number; }

// "1 234" may be a number.
bool is_name(std::string_view cell) {
  return std::ranges::any_of(split_words(cell, " \t\""), [](auto word) { return kind_of(word) == CellKind::text; });
}

// As R writes the number of a row.
bool is_quoted_count(std::string_view cell) { return is_quoted(cell) && to_count(unquoted(cell)); }

template <class Test>
bool all_first_cells(Lines rows, char separator, Test test) {
  while (rows.next_content()) {
    if (!test(split_cells(rows.text(), separator).front())) return false;
  }
  return true;
}

// Numbers over an unnamed column of labels: pandas' ",0,1,2" above the label 0, or any, such as years, above a name.
bool is_numbered_heading(Lines line) {
  const std::string_view heading = line.text();
  if (!line.next_content()) return false;
  return std::ranges::any_of(std::string_view(";\t,"), [&](char separator) {
    const Cells cells = split_cells(heading, separator), below = split_cells(line.text(), separator);
    if (cells.size() < 2 || cells.size() != below.size() || !is_unnamed(cells[0])) return false;
    if (is_name(below[0])) return true;
    for (std::size_t i = 1; i < cells.size(); ++i)
      if (to_count(unquoted(cells[i])) != i - 1) return false;
    return unquoted(below[0]) == "0";
  });
}

// pandas may give the name of the labels a line of its own, below the heading.
bool only_names_labels(std::string_view line, std::string_view heading) {
  return std::ranges::any_of(std::string_view(";\t,"), [&](char separator) {
    const Cells names = split_cells(heading, separator);
    return names.size() > 1 && is_unnamed(names[0]) && split_cells(line, separator).size() == names.size() &&
           filled_cells(line, separator).size() == 1;
  });
}

}  // namespace

TableFrame::TableFrame(Lines lines, const TableOptions& given) : options(given), rows(lines) {
  if (given.separator) rows.set_separator(*given.separator);
  pass_headings();
  if (!first) return;
  find_heading_with_hash(lines);
  separator = options.separator ? *options.separator : find_separator();
  doubt_heading();
  if (options.skip_columns) {
    labels = *options.skip_columns;
  } else if (heading) {
    find_labels();
  }
  if (options.has_ids) find_ids();
  std::ranges::move(doubt_skipped_lines(*this), std::back_inserter(notes));
}

void TableFrame::pass_headings() {
  for (Lines line = rows; line.next_content(); rows = line) {
    if (line.number() <= options.skip_rows) {
      heading = line;
      continue;
    }
    if (!is_heading(line.text()) && (options.skip_rows == 0U || !is_numbered_heading(line))) {
      first = line;
      return;
    }
    constexpr std::size_t most_headings = 16;
    if (notes.size() == most_headings)
      line.fail("no row of numbers within {} headings; --skip-rows passes over more", most_headings);
    notes.push_back(line.remark("{} is taken for a heading", excerpt(line.text())));
    if (!heading || !only_names_labels(line.text(), heading->text())) heading = line;
  }
}

// In "Sample #,count" and "#,x,y" the # starts no comment, if the heading is as wide as the rows only with it. But a
// comment may well start with # and a tab.
void TableFrame::find_heading_with_hash(Lines line) {
  std::optional<Lines> above;
  while (line.next() && line.number() < first->number())
    if (!is_empty_row(line.text())) above = line;
  if (!above) return;
  const bool is_known = heading && heading->number() == above->number();
  const auto is_whole_heading = [&](char candidate) {
    const Cells names = filled_cells(above->text(), candidate);
    if (names.size() < 2 || names.size() != filled_cells(first->text(), candidate).size()) return false;
    if (is_known) return filled_cells(heading->text(), candidate).size() < names.size();
    std::size_t row = 0;
    const auto counts = [&](std::string_view cell) { return to_count(unquoted(cell)) == ++row; };
    if (std::ranges::any_of(names, is_number)) return false;
    if (candidate == '\t') return unquoted(names[0]) == "#" && all_first_cells(rows, candidate, counts);
    return unquoted(names[0]) == "#" || is_unnamed(names[0]);
  };
  if (std::ranges::none_of(std::string_view(";\t,"), is_whole_heading)) return;
  heading = above;
  if (above->number() <= options.skip_rows) return;
  if (is_known) notes.pop_back();
  notes.push_back(above->remark("{} is taken for a heading", excerpt(above->text())));
}

// "A,n/a" has no number, and yet is no heading above "B,2".
void TableFrame::doubt_heading() const {
  if (!heading || heading->number() <= options.skip_rows) return;
  const Cells names = filled_cells(heading->text(), separator), cells = filled_cells(first->text(), separator);
  const auto lacks = [](std::string_view name, std::string_view cell) {
    return !is_number(cell) || is_missing(unquoted(name));
  };
  if (std::ranges::none_of(cells, is_number) || !std::ranges::equal(names, cells, lacks)) return;
  heading->fail("{} is a row whose numbers are missing; if it is a heading, give --skip-rows {}",
                excerpt(heading->text()), heading->number());
}

// A label may hold spaces, and a number commas.
char TableFrame::find_separator() const {
  constexpr std::string_view candidates = ";\t,";
  for (const char candidate : candidates) {
    const std::size_t width = split_cells(first->text(), candidate).size();
    if (heading && width > 1 && split_cells(heading->text(), candidate).size() == width) return candidate;
  }
  const auto is_split_wrongly = [](std::string_view cell) { return split_cells(cell, ' ').size() > 1; };
  for (const char candidate : candidates) {
    const Cells cells = split_cells(first->text(), candidate);
    const std::size_t passed = std::max<std::size_t>(options.skip_columns.value_or(1), 1);
    if (cells.size() <= passed || (candidate == '\t' && cells[0].ends_with(','))) continue;
    if (candidate != ',' || std::ranges::none_of(std::span(cells).subspan(passed), is_split_wrongly)) return candidate;
  }
  return ' ';
}

void TableFrame::find_labels() {
  const Cells names = split_cells(heading->text(), separator), cells = split_cells(first->text(), separator);
  const auto unnamed = static_cast<std::size_t>(std::ranges::find_if_not(names, is_unnamed) - names.begin());
  const auto is_empty = [](std::string_view cell) { return unquoted(cell).empty(); };
  const auto margin = static_cast<std::size_t>(std::ranges::find_if_not(cells, is_empty) - cells.begin());
  if (unnamed > margin && names.size() <= cells.size()) {
    const Cells filled_names = filled_cells(heading->text(), separator);
    const bool names_the_rest =
        std::ranges::none_of(std::span(filled_names).subspan(std::min(unnamed, filled_names.size())), is_empty);
    if (unnamed > margin + 1 || filled_names.size() < filled_cells(first->text(), separator).size() ||
        !names_the_rest) {
      heading->fail(
          "the heading is ambiguous: the columns that it leaves unnamed may hold row labels; --skip-columns {} passes "
          "over them, and --skip-columns 0 keeps them",
          unnamed);
    }
    labels = unnamed;
  } else if (const Cells filled = filled_cells(first->text(), separator);
             names.size() + 1 == filled.size()) {  // R's write.table
    const bool only_names_are_quoted = !std::ranges::all_of(filled, is_quoted);
    const auto is_label = [&](std::string_view cell) {
      return is_name(cell) || (only_names_are_quoted && is_quoted(cell) && to_number(unquoted(cell)));
    };
    // With spaces for separators, the unnamed cell of pandas is one space before the heading.
    const bool starts_unnamed = separator == ' ' && names.size() > 1 && heading->text().starts_with(' ') &&
                                std::ranges::count(heading->text(), ' ') == std::ssize(names) &&
                                std::ranges::count(first->text(), ' ') == std::ssize(names);
    if (starts_unnamed || all_first_cells(rows, separator, is_label)) labels = 1;
  }
  if (labels == 0) return;
  notes.push_back(
      heading->remark("column {} has no heading, so it is taken for row labels; --skip-columns 0 keeps it", labels));
}

// Labels that were found are the ids, unless the next column shows itself to be: by its title, or by being no numbers.
void TableFrame::find_ids() {
  const auto holds_words = [&] {
    const auto is_word = [](std::string_view word) {
      return !to_number(word) && word.find(',') == std::string_view::npos;
    };
    for (Lines row = *first; row.next_content();) {
      const Cells cells = split_cells(values_in(row.text()), separator);
      if (!cells.empty() && std::ranges::any_of(split_words(cells[0], " \t\""), is_word)) return true;
    }
    return false;
  };
  const Cells titles = names();
  const std::string title = titles.empty() ? "" : lower_case(titles[0]);
  const bool is_titled = title == "id" || title.ends_with("_id") || title.ends_with(" id");
  if (options.skip_columns > 0U && !is_titled)
    notes.push_back(first->remark("the ids are taken from column {}, the first after --skip-columns", labels + 1));
  const bool are_words = holds_words();
  const std::string_view first_id = split_cells(first->text(), separator)[0];
  if (are_words && !heading && !options.skip_rows && first_id.find_first_of("0123456789") == std::string_view::npos) {
    notes.push_back(first->remark("{} is read as an id; if this is a heading, give --skip-rows {}", excerpt(first_id),
                                  first->number()));
  }
  ids_are_labels = are_words || (labels > 0 && !options.skip_columns && !is_titled);
  options.skip_columns = labels += are_words ? 1 : 0;
}

void TableFrame::doubt_first_column() {
  const Cells cells = filled_cells(first->text(), separator);
  const std::size_t named = heading ? split_cells(heading->text(), separator).size() : 0;
  if (options.skip_columns || labels > 0 || cells.size() < 2 || named >= cells.size()) return;

  // R numbers the rows from 1, and pandas from 0. A selection of rows keeps their numbers.
  std::set<std::size_t> seen;
  bool counts = true;
  const auto is_new_count = [&](std::string_view cell) {
    const std::optional<std::size_t> count = to_count(unquoted(cell));
    counts = counts && count && (seen.empty() ? *count <= 1 : *count == *seen.rbegin() + 1);
    return count && seen.insert(*count).second;
  };
  const bool is_short = heading && named + 1 == cells.size();
  const bool is_distinct = is_short && all_first_cells(rows, separator, is_new_count);
  const bool is_quoted_alone =
      std::ranges::count_if(cells, is_quoted) == 1 && all_first_cells(rows, separator, is_quoted_count);
  constexpr std::string_view advice = "--skip-columns 1 passes over it, and --skip-columns 0 keeps it";
  if (is_quoted_alone || (is_distinct && counts && seen.size() > 1)) {
    first->fail("the first column is ambiguous: it may hold row names, since {}; {}",
                is_quoted_alone ? "it alone is quoted" : "it counts the rows and the heading is one cell short",
                advice);
  }
  // One word may as well be a title.
  if (is_distinct || (is_short && (named > 1 || heading->text().starts_with(' '))))
    notes.push_back(
        heading->remark("the heading is one cell short, so the first column may hold row names; {}", advice));
}

std::string_view TableFrame::values_in(std::string_view row) const {
  if (labels == 0) return row;
  const Cells cells = split_cells(row, separator);
  return row.substr(labels < cells.size() ? static_cast<std::size_t>(cells[labels].data() - row.data()) : row.size());
}

std::optional<std::size_t> TableFrame::column_called(std::initializer_list<std::string_view> titles) const {
  const Cells cells = names();
  const auto is_it = [&](std::string_view name) { return std::ranges::count(titles, lower_case(name)) != 0; };
  const auto found = std::ranges::find_if(cells, is_it);
  return found == cells.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - cells.begin()));
}

std::vector<std::string_view> TableFrame::names() const {
  if (!heading) return {};
  Cells cells = split_cells(heading->text(), separator);
  const bool is_short = labels > 0 && cells.size() + 1 == filled_cells(first->text(), separator).size();
  cells.erase(cells.begin(),
              cells.begin() + static_cast<std::ptrdiff_t>(std::min(cells.size(), labels - (is_short ? 1 : 0))));
  std::ranges::transform(cells, cells.begin(), unquoted);
  return cells;
}

}  // namespace clfft::client
