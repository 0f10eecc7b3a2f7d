#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/cells.hpp"
#include "formats/text.hpp"

namespace clfft::client {

// The rows of a text as cells, after any headings. The text must outlive it.
class Records {
 public:
  // Each heading gets a note.
  Records(const Lines& start, std::vector<std::string>& notes)
      : lines_(past_headings(start, notes)), dialect_(lines_) {}

  // Says whether there was another row. Empty cells may end a row, or be a margin that all rows have.
  bool next() {
    if (!lines_.next_content()) return false;
    cells_ = dialect_.cells(lines_.text());
    const std::size_t margin = std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin();
    if (margin != margin_.value_or(margin))
      lines_.fail("cell {} is empty in only some of the rows", std::min(margin, *margin_) + 1);
    margin_ = margin;
    cells_.erase(cells_.begin(), cells_.begin() + static_cast<std::ptrdiff_t>(margin));
    if (const auto gap = std::ranges::find(cells_, ""); gap != cells_.end())
      lines_.fail("cell {} is empty", margin + (gap - cells_.begin()) + 1);
    return true;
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
  static Lines past_headings(Lines lines, std::vector<std::string>& notes) {
    constexpr int most_headings = 16;
    Lines ahead = lines;
    for (int count = 0; count < most_headings && ahead.next_content() && is_heading(ahead.text()); ++count) {
      notes.push_back(fmt::format("{}, line {}: skipped the heading {}", ahead.path(), ahead.number(),
                                  excerpt(trim(ahead.text()))));
      lines = ahead;
    }
    return lines;
  }

  Lines lines_;
  Dialect dialect_;
  std::vector<std::string_view> cells_;
  std::optional<std::size_t> margin_;
};

}  // namespace clfft::client
