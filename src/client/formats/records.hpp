#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/cells.hpp"
#include "formats/text.hpp"

namespace clfft::client {

// The rows of a text as cells, after any headings and labels. The text must outlive it.
class Records {
 public:
  // What is passed over gets a note. No column is taken for labels if that would leave fewer than `least_cells`.
  Records(const Lines& start, const TableOptions& options, std::size_t least_cells, std::vector<std::string>& notes)
      : frame_(frame_of(start, options, least_cells)), lines_(frame_.rows), dialect_(frame_) {
    notes.insert(notes.end(), frame_.notes.begin(), frame_.notes.end());
    if (const auto& doubt = dialect_.doubt_of_point()) notes.push_back(*doubt);
  }

  // Says whether there was another row. Empty cells may end a row, or be a margin that all rows have.
  bool next() {
    if (!lines_.next_content()) return false;
    cells_ = dialect_.cells(frame_.values_in(lines_.text()));
    if (cells_.empty()) lines_.fail("nothing follows its {} labels", frame_.labels);
    const std::size_t margin = std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin();
    if (margin != margin_.value_or(margin))
      lines_.fail("cell {} is empty in only some of the rows", frame_.labels + std::min(margin, *margin_) + 1);
    margin_ = margin;
    cells_.erase(cells_.begin(), cells_.begin() + static_cast<std::ptrdiff_t>(margin));
    if (const auto gap = std::ranges::find(cells_, ""); gap != cells_.end())
      lines_.fail("cell {} is empty", frame_.labels + margin + (gap - cells_.begin()) + 1);
    return true;
  }

  // The cell that the heading gives one of these titles, which are in lower case.
  [[nodiscard]] std::optional<std::size_t> cell_called(std::initializer_list<std::string_view> titles) const {
    const std::optional<std::size_t> column = frame_.column_called(titles);
    if (!column || *column < margin_ || *column - *margin_ >= cells_.size()) return std::nullopt;
    return *column - *margin_;
  }

  [[nodiscard]] const Lines& place() const { return lines_; }
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }

  // Each fails with the cell and the line.
  [[nodiscard]] double finite(std::size_t cell, std::string_view meaning) const {
    const double value = dialect_.number(cells_[cell], lines_);
    if (!std::isfinite(value)) lines_.fail("{} is {}, and must be finite", meaning, excerpt(cells_[cell]));
    return value;
  }
  // Also as 3.0 or 3e0, which is how NumPy saves integers.
  [[nodiscard]] std::size_t whole(std::size_t cell, std::size_t least, std::size_t most,
                                  std::string_view meaning) const {
    const double value = dialect_.number(cells_[cell], lines_);
    if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most))
      lines_.fail("{} is {}, and must be a whole number from {} to {}", meaning, excerpt(cells_[cell]), least, most);
    return static_cast<std::size_t>(value);
  }

 private:
  static TableFrame frame_of(const Lines& start, TableOptions options, std::size_t least_cells) {
    TableFrame frame(start, options);
    if (!frame.first || options.skip_columns) return frame;
    if (split_cells(trim(frame.first->text(), " \t,;"), frame.separator).size() <= least_cells) {
      options.skip_columns = 0;
      return {start, options};
    }
    frame.doubt_first_column();
    return frame;
  }

  TableFrame frame_;
  Lines lines_;
  Dialect dialect_;
  std::vector<std::string_view> cells_;
  std::optional<std::size_t> margin_;
};

}  // namespace clfft::client
