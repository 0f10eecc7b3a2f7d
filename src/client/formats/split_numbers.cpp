#include "formats/split_numbers.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "formats/cells.hpp"

namespace clfft::client {
namespace {

bool is_digits(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string_view without_sign(std::string_view word) { return word.substr(word.find_first_of("+-") == 0 ? 1 : 0); }

// As 1.234 and 5, or -3 and 25E-3.
bool may_be_decimals(std::string_view whole, std::string_view fraction) {
  return (is_digits(without_sign(whole)) || is_grouped(whole, '.')) &&
         is_digits(fraction.substr(0, fraction.find_first_of("eE")));
}

// As 12 and 345.6. After another group, a group may start with a zero.
bool may_be_thousands(std::string_view left, std::string_view right, bool after_group) {
  left = without_sign(left);
  const std::string_view group = right.substr(0, right.find_first_of(".,"));
  return is_digits(left) && left.size() <= 3 && (after_group || left[0] != '0') && is_digits(group) &&
         group.size() == 3;
}

// The other readings that all rows so far allow.
struct OtherReadings {
  bool decimal_column = true;    // Each row is one number with a decimal comma, or none.
  bool thousands_column = true;  // Each row is one number with its thousands set apart.
  bool decimal_pairs = true;     // Each two cells are one number.
  std::vector<bool> thousands;   // Whether the separator before a cell sets thousands apart.

  // The first rows with a zero that no number of its own would have.
  std::optional<Lines> decimal_zero;
  std::vector<std::optional<Lines>> thousands_zero;

  std::optional<Lines> example;
  std::size_t narrowest = SIZE_MAX, widest = 0, cell_count = 0;

  void add(const Lines& row, const std::vector<std::string_view>& cells, char separator) {
    if (cell_count == 0) thousands.assign(cells.size(), separator == ','), thousands_zero.resize(cells.size());
    if (!example && cells.size() > 1) example = row;
    narrowest = std::min(narrowest, cells.size());
    widest = std::max(widest, cells.size());
    cell_count += cells.size();
    decimal_pairs = decimal_pairs && separator == ',' && cells.size() % 2 == 0;
    decimal_column = decimal_column && separator == ',' && cells.size() <= 2;
    thousands.resize(std::min(thousands.size(), cells.size()));
    thousands_zero.resize(widest);
    if (!thousands.empty()) thousands[0] = false;
    bool joined = false;
    for (std::size_t i = 1; i < cells.size(); ++i) {
      const std::string_view left = cells[i - 1], right = cells[i];
      const char* const gap = left.data() + left.size();
      const bool touch = gap + 1 == right.data() && *gap == separator;
      if (i % 2 == 1 && !may_be_decimals(left, right)) decimal_column = decimal_pairs = false;
      if (!decimal_zero && (left == "-0" || (right.size() > 1 && is_digits(right) && right[0] == '0')))
        decimal_zero = row;
      joined = touch && may_be_thousands(left, right, joined);
      thousands_column = thousands_column && joined;
      if (i < thousands.size() && !joined) thousands[i] = false;
      if (joined && right[0] == '0' && !thousands_zero[i]) thousands_zero[i] = row;
    }
  }

  [[nodiscard]] bool is_column() const { return decimal_column || thousands_column; }
  [[nodiscard]] std::size_t groups() const { return static_cast<std::size_t>(std::ranges::count(thousands, true)); }
  [[nodiscard]] bool any() const { return is_column() || decimal_pairs || groups() > 0; }

  [[nodiscard]] std::optional<Lines> telling_zero() const {
    for (std::size_t i = 1; i < widest; ++i)
      if (thousands_zero[i] && (thousands_column || (i < thousands.size() && thousands[i]))) return thousands_zero[i];
    return decimal_column ? decimal_zero : std::nullopt;
  }

  // Whether a heading of so many cells names each pair.
  [[nodiscard]] bool halves(std::size_t named) const { return decimal_pairs && 2 * named == widest; }

  // What speaks for another reading, as the end of a sentence. It is empty if nothing does.
  [[nodiscard]] std::string_view evidence(std::size_t named, std::string_view first_row) const {
    if (telling_zero()) return ", as its zero suggests";
    if (halves(named) || (named == 1 && is_column()) || (named > 0 && named + groups() >= widest))
      return ", as the heading's width suggests";
    // The classic form is ragged too.
    const std::size_t order = to_count(trim(first_row)).value_or(0);
    const bool is_ragged = narrowest != widest && order * order + 1 != cell_count;
    return is_ragged && is_column() ? ", as the rows' lengths suggest" : "";
  }
};

}  // namespace

std::optional<std::string> doubt_separator(const TableFrame& frame, char separator) {
  if (frame.options.separator || (separator != ',' && separator != ' ')) return std::nullopt;
  if (frame.heading && unquoted(frame.heading->text()).starts_with("sep=,")) return std::nullopt;
  OtherReadings others;
  for (Lines row = frame.rows; row.next_content();) {
    // A program that quotes would have quoted a number with a comma, and no number ends in one.
    if (separator == ',' && (row.text().find('"') != std::string_view::npos || trim(row.text()).ends_with(',')))
      return std::nullopt;
    others.add(row, split_cells(unquoted(frame.values_in(row.text())), separator), separator);
    if (!others.any()) return std::nullopt;
  }
  const std::size_t named = frame.names().size();
  const bool has_other_reading = others.is_column() || others.groups() > 0 || others.halves(named);
  if (!others.example || named >= others.widest || !has_other_reading) return std::nullopt;

  const std::string_view evidence = others.evidence(named, frame.first->text());
  const std::optional<Lines> zero = others.telling_zero();
  const Lines& row = zero ? *zero : *others.example;
  const bool commas = separator == ',';
  const std::string doubt = row.remark(
      "{} is ambiguous: a {} may separate cells, or be {}{}; --separator {} reads cells, {}", excerpt(row.text()),
      commas ? "comma" : "space", commas ? "a decimal comma or a thousands separator" : "a thousands separator",
      evidence, commas ? "comma" : "space",
      others.is_column() && frame.labels == 0 ? "and --separator none one number on each line"
                                              : "or else save the numbers without such marks");
  if (!evidence.empty()) throw Error("{}", doubt);
  return doubt + fmt::format(". It is read as {} cells", split_cells(row.text(), separator).size());
}

}  // namespace clfft::client
