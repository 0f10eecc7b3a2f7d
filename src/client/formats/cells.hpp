#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/headings.hpp"
#include "formats/text.hpp"

namespace clfft::client {

// The cells of a line, with their padding and quotes. No separator between quotes counts, and a space stands for any
// run of blanks.
[[nodiscard]] std::vector<std::string_view> split_cells(std::string_view line, char separator);
// Without the empty ones at the end. Some programs end each row with a separator, though not the heading.
[[nodiscard]] std::vector<std::string_view> filled_cells(std::string_view line, char separator);
[[nodiscard]] inline std::string_view unquoted(std::string_view cell) { return trim(cell, " \t\""); }

// Whether `mark` may be separating thousands, as in 12,345,678.9.
[[nodiscard]] bool is_grouped(std::string_view cell, char mark);

// How one file writes its rows of numbers: what separates the cells, and which mark is the decimal point. Spreadsheets
// choose both by the country and record neither, so they are inferred from all the rows together.
class Dialect {
 public:
  explicit Dialect(const TableFrame& frame);

  [[nodiscard]] char separator() const { return separator_; }
  // A warning, if the points that are taken for decimal may set thousands apart.
  [[nodiscard]] const std::optional<std::string>& doubt_of_point() const { return doubt_of_point_; }

  // Without quotes and padding, and without the empty ones at the end.
  [[nodiscard]] std::vector<std::string_view> cells(std::string_view line) const;
  // A failure names the line at which `place` stands.
  [[nodiscard]] double number(std::string_view cell, const Lines& place) const;

 private:
  void infer_separator(const TableFrame& frame);
  void infer_point(const TableFrame& frame);

  char separator_ = ' ';  // A space stands for any run of blanks.
  std::optional<char> point_;
  bool spaces_may_group_ = true;
  std::optional<std::string> doubt_of_point_;
};

// A title, or the names of the columns: a line that starts with a word and has no cell that is a number.
[[nodiscard]] bool is_heading(std::string_view line);

}  // namespace clfft::client
