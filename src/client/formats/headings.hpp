#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/table_options.hpp"
#include "formats/text.hpp"

namespace clfft::client {

// What frames the numbers of a table: titles and a heading above, and labels on the left.
struct TableFrame {
  TableFrame(Lines lines, const TableOptions& given);

  // What follows a row's labels.
  [[nodiscard]] std::string_view values_in(std::string_view row) const;
  // The heading's cells over the values.
  [[nodiscard]] std::vector<std::string_view> names() const;
  // The first of those that is one of the titles, which are in lower case.
  [[nodiscard]] std::optional<std::size_t> column_called(std::initializer_list<std::string_view> titles) const;
  // Throws where there is evidence that the first column holds row names, but no proof.
  void doubt_first_column();

  TableOptions options;
  Lines rows;                    // It stands before the first row,
  std::optional<Lines> first;    // this at it,
  std::optional<Lines> heading;  // and this at the last line above that has content.
  char separator = ' ';          // Between the labels and the rest. A space stands for any run of blanks.
  std::size_t labels = 0;        // Columns of them.
  bool ids_are_labels = false;   // The ids that the options tell of are among them.
  std::vector<std::string> notes;

 private:
  void pass_headings();
  void find_heading_with_hash(Lines line);
  void doubt_heading() const;
  [[nodiscard]] char find_separator() const;
  void find_labels();
  void find_ids();
};

}  // namespace clfft::client
