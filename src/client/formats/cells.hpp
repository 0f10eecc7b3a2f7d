#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/text.hpp"

namespace clfft::client {

// The cells of a line, with their padding and quotes. No separator between quotes counts, and a space stands for any
// run of blanks.
[[nodiscard]] std::vector<std::string_view> split_cells(std::string_view line, char separator);
[[nodiscard]] inline std::string_view unquoted(std::string_view cell) { return trim(cell, " \t\""); }

// How one file writes its rows of numbers: what separates the cells, and which mark is the decimal point. Spreadsheets
// choose both by the country and record neither, so they are inferred from all the rows together.
class Dialect {
 public:
  // `rows` stands before the first row of numbers.
  explicit Dialect(const Lines& rows);

  // Without quotes and padding, and without the empty ones at the end.
  [[nodiscard]] std::vector<std::string_view> cells(std::string_view line) const;
  // A failure names the line at which `place` stands.
  [[nodiscard]] double number(std::string_view cell, const Lines& place) const;

 private:
  void infer_separator(Lines rows);
  void infer_point(Lines rows);

  char separator_ = ' ';  // A space stands for any run of blanks.
  std::optional<char> point_;
};

// A title, or the names of the columns: a line that starts with a word and has no cell that is a number.
[[nodiscard]] bool is_heading(std::string_view line);

}  // namespace clfft::client
