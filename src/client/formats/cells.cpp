#include "formats/cells.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/token_functions.hpp>
#include <cctype>
#include <set>
#include <string>

#include "formats/cell_kinds.hpp"

namespace clfft::client {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view cell_padding = " \t\"";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

// The decimal point that a cell proves, if it proves any: 1,234 does not.
std::optional<char> point_shown_by(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == nowhere) return std::nullopt;
  if (!is_grouped(cell, cell[last])) return cell[last];
  if (cell.find(cell[last]) != last) return other_mark(cell[last]);
  return std::nullopt;
}

// Whether blanks alone stand between two words somewhere, as in "1 2" but not in "1, 2".
bool blanks_separate(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line);
  const auto bare = [](std::string_view left, std::string_view right) {
    return !left.ends_with(',') && !right.starts_with(',');
  };
  return std::ranges::adjacent_find(words, bare) != words.end();
}

// Whether a cell between tabs holds several numbers. "1 234" may be one, with its thousands set apart.
bool spaces_separate(std::string_view line) {
  return std::ranges::any_of(split_words(line, "\t"), [](std::string_view cell) {
    std::string joined(trim(cell, cell_padding));
    if (joined.find(' ') == nowhere) return false;
    std::ranges::replace(joined, ',', '.');
    std::ranges::replace(joined, ' ', ',');
    return !is_grouped(joined, ',') || joined.find('.') < joined.rfind(',');
  });
}

// Whether its only blanks set thousands apart between quotes, as in "1 234",5.
bool has_quoted_groups(std::string_view line) {
  return line.find('\t') == nowhere && std::ranges::none_of(split_cells(line, ','), [](std::string_view cell) {
           return trim(cell).starts_with('"') ? spaces_separate(cell) : trim(cell).find(' ') != nowhere;
         });
}

}  // namespace

bool is_grouped(std::string_view cell, char mark) {
  if (cell.find(mark) != cell.substr(0, cell.find(other_mark(mark))).find(mark)) return false;
  const std::string_view whole = trim(cell.substr(0, cell.find(other_mark(mark))), "+-");
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole[0] == '0') return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if ((whole.size() - i) % 4 == 0 ? whole[i] != mark : !is_digit(whole[i])) return false;
  }
  return true;
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
  // Boost would copy each cell, and only its place is wanted.
  struct Unwanted {
    void operator+=(char /*letter*/) {}
  } copy;
  boost::escaped_list_separator<char> pass_cell("", separator == ' ' ? std::string(blanks) : std::string{separator},
                                                "\"");
  std::vector<std::string_view> cells;
  for (auto begin = line.begin(), end = begin; pass_cell(end, line.end(), copy); begin = end) {
    std::string_view cell(begin, end);
    if (cell.ends_with(separator) || (separator == ' ' && cell.ends_with('\t'))) cell.remove_suffix(1);
    if (separator != ' ' || !cell.empty()) cells.push_back(cell);
  }
  return cells;
}

std::vector<std::string_view> filled_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells = split_cells(line, separator);
  while (!cells.empty() && unquoted(cells.back()).empty()) cells.pop_back();
  return cells;
}

Dialect::Dialect(const TableFrame& frame) : point_(frame.options.point) {
  if (frame.options.separator || (frame.labels > 0 && frame.separator != '\t')) {
    separator_ = frame.separator;
  } else {
    infer_separator(frame);
    spaces_may_group_ = separator_ != '\t';
  }
  infer_point(frame);
}

// Two tabs in a row are an empty cell to a spreadsheet, and mere alignment to a person. A spreadsheet gives itself away
// by writing as many in every row.
void Dialect::infer_separator(const TableFrame& frame) {
  bool commas = false;
  bool gaps = false;
  bool spaces = false;
  std::set<std::ptrdiff_t> tab_counts;
  for (Lines rows = frame.rows; rows.next_content();) {
    const std::string_view line = frame.values_in(rows.text());
    if (trim(line, " \t;").find(';') != nowhere) {
      separator_ = ';';
      return;
    }
    commas = commas || line.find(',') != nowhere;
    // A row with an error cell may hold remarks.
    gaps = gaps || (line.find('#') == nowhere && blanks_separate(line) && !has_quoted_groups(line));
    spaces = spaces || spaces_separate(line);
    tab_counts.insert(std::ranges::count(line, '\t'));
  }
  if (commas && !gaps && frame.labels == 0) {
    separator_ = ',';
  } else if (!spaces && tab_counts.size() == 1 && (frame.labels > 0 || !tab_counts.contains(0))) {
    separator_ = '\t';
  }
}

// Semicolons are the separators of the countries that write 1.234 for 1234.
void Dialect::infer_point(const TableFrame& frame) {
  for (Lines rows = frame.rows; !point_ && rows.next_content();) {
    for (const std::string_view cell : cells(frame.values_in(rows.text()))) {
      if (!point_) point_ = point_shown_by(cell);
      if (separator_ != ';' || doubt_of_point_ || cell.find('.') == nowhere) continue;
      doubt_of_point_ = rows.remark(
          "{} is ambiguous: its point is read as decimal, and may separate thousands; give --point dot or --point "
          "comma",
          excerpt(cell));
    }
  }
  if (point_) doubt_of_point_.reset();
}

std::vector<std::string_view> Dialect::cells(std::string_view line) const {
  line = line.substr(0, line.find_last_not_of(" \t,;") + 1);
  if (separator_ == ' ') return split_words(line, cell_padding);
  std::vector<std::string_view> found = filled_cells(line, separator_);
  std::ranges::transform(found, found.begin(), unquoted);
  return found;
}

double Dialect::number(std::string_view cell, const Lines& place) const {
  if (cell.starts_with('#')) return place.parse_number(cell);
  if (cell.find(' ') != nowhere && !spaces_separate(cell)) {
    if (!spaces_may_group_) {
      place.fail(
          "{} is ambiguous: its space may separate cells or thousands; give --separator space or --separator tab",
          excerpt(cell));
    }
    return number(boost::erase_all_copy(std::string(cell), " "), place);
  }
  const char point = point_.value_or('.');
  const char grouping = other_mark(point);
  if (point == '.' && cell.find(',') == nowhere) return place.parse_number(cell);
  if (!point_) {
    place.fail(
        "{} is ambiguous: its comma may be a decimal point or separate thousands; give --point comma or --point dot",
        excerpt(cell));
  }
  std::string plain(cell);
  if (is_grouped(cell, grouping)) std::erase(plain, grouping);
  const bool mixed = plain.find(grouping) != nowhere || plain.ends_with(',');
  std::ranges::replace(plain, point, '.');
  const auto value = to_number(plain);
  if (mixed || !value) place.fail("{} is not a number in a file whose decimal point is '{}'", excerpt(cell), point);
  return *value;
}

bool is_heading(std::string_view line) {
  const std::string_view content = trim(line, " \t,;\"");
  const auto first = static_cast<unsigned char>(content.front());
  if (std::isalpha(first) == 0 && first < 0x80) return false;
  if (std::ranges::all_of(split_words(content, " \t,;\""), is_missing)) return false;
  const bool has_cells = content.find_first_of(",;\t") != nowhere;
  // A decimal comma leaves "5 2" of the row "label 1,5 2".
  const auto is_value = [](std::string_view word) { return word.starts_with('#') || to_number(word); };
  return std::ranges::none_of(split_words(content, has_cells ? ",;\t" : " "), [&](std::string_view cell) {
    const std::vector<std::string_view> words = split_words(cell, cell_padding);
    return !words.empty() && std::ranges::all_of(words, is_value);
  });
}

}  // namespace clfft::client
