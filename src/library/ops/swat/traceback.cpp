#include "ops/swat/traceback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace clfft::ops::swat {
namespace {

// Below any score, with room for a penalty.
constexpr std::int32_t never = std::numeric_limits<std::int32_t>::min() / 4 * 3;

// The best scores of alignments that end here: in any way, in a deletion, and in an insertion.
struct Cell {
  std::int32_t h, e, f;
};
using Row = std::vector<Cell>;

// Walks back through a table that is never whole: the lower half of some rows is computed again from its first row and
// walked through, and then the upper half. That keeps one row for each halving.
class Walker {
 public:
  Walker(const Scoring& scoring, Residues query, Residues subject, Count most_cells)
      : scoring_(scoring),
        query_(query),
        subject_(subject),
        most_cells_(most_cells),
        i_(std::ssize(query)),
        j_(std::ssize(subject)) {}

  Trace run() {
    Row top(j_ + 1);
    for (Count j = 0; j <= j_; ++j) top[j] = {scoring_.border(j), never, never};
    if (!scoring_.global) go_to_best(top);
    const Count query_end = i_, subject_end = j_;
    walk_up_to(0, top);
    if (scoring_.global) {
      moves_.append(i_, 'I').append(j_, 'D');
      i_ = j_ = 0;
    }
    std::ranges::reverse(moves_);
    const auto at = [](Count position) { return static_cast<std::uint64_t>(position); };
    Trace result{{0, at(i_), at(query_end), at(j_), at(subject_end)}, {}};
    for (std::size_t begin = 0, end = 0; begin < moves_.size(); begin = end) {
      end = std::min(moves_.size(), moves_.find_first_not_of(moves_[begin], begin));
      result.cigar += fmt::format("{}{}", end - begin, moves_[begin]);
    }
    result.alignment.score = score_.value_or(scoring_.border(query_end + subject_end));
    return result;
  }

 private:
  // Row i from the one above, which it may replace, up to the walker's column. Gives its best score.
  std::int32_t advance(Count i, const Cell* above, Cell* row) const {
    const std::int32_t* const scores = scoring_.row(query_[i - 1]);
    const std::int32_t open = scoring_.open, extend = scoring_.extend, floor = scoring_.global ? never : 0;
    std::int32_t diagonal = above[0].h, e = never, left = scoring_.border(i), best = 0;
    row[0] = {left, never, never};
    for (Count j = 1; j <= j_; ++j) {
      const std::int32_t f = std::max(above[j].f - extend, above[j].h - open);
      e = std::max(e - extend, left - open);
      // To open a deletion after a deletion never pays, so the next cell need not wait for this one's E.
      left = std::max({diagonal + scores[subject_[j - 1]], floor, f});
      best = std::max(best, left);
      diagonal = above[j].h;
      row[j] = {std::max(left, e), e, f};
    }
    return best;
  }

  void go_to_best(Row row) {
    Count best_i = 0, best_j = 0;
    for (std::int32_t best = 0, i = 1; i <= i_; ++i) {
      const std::int32_t row_best = advance(i, row.data(), row.data());
      if (row_best <= best) continue;
      best = row_best;
      best_i = i;
      best_j = std::ranges::find(row, best, &Cell::h) - row.begin();
    }
    i_ = best_i;
    j_ = best_j;
  }

  void walk_up_to(Count first, const Row& first_row) {
    while (!arrived_ && i_ > first && j_ > 0) {
      if (i_ - first == 1 || (i_ - first) * j_ <= most_cells_) return walk_block(first, first_row);
      const Count middle = (first + i_) / 2;
      Row row(first_row.begin(), first_row.begin() + j_ + 1);
      for (Count i = first + 1; i <= middle; ++i) advance(i, row.data(), row.data());
      walk_up_to(middle, row);
    }
  }

  void walk_block(Count first, const Row& first_row) {
    const Count pitch = j_ + 1;
    Row block((i_ - first + 1) * pitch);
    std::copy_n(first_row.begin(), pitch, block.begin());
    for (Count i = 1; i <= i_ - first; ++i) advance(first + i, &block[(i - 1) * pitch], &block[i * pitch]);
    if (!score_) score_ = block.back().h;
    while (!arrived_ && i_ > first && j_ > 0) {
      const Cell* const here = &block[(i_ - first) * pitch + j_];
      step(*here, here[-pitch - 1], here[-pitch], here[-1]);
    }
  }

  void step(const Cell& here, const Cell& diagonal, const Cell& above, const Cell& left) {
    arrived_ = !scoring_.global && !in_gap_ && here.h == 0;
    if (arrived_) return;
    const char move = in_gap_ ? moves_.back() : move_into(here, diagonal);
    in_gap_ =
        (move == 'I' && here.f == above.f - scoring_.extend) || (move == 'D' && here.e == left.e - scoring_.extend);
    moves_ += move;
    if (move != 'D') --i_;
    if (move != 'I') --j_;
  }

  [[nodiscard]] char move_into(const Cell& here, const Cell& diagonal) const {
    if (here.h == diagonal.h + scoring_.row(query_[i_ - 1])[subject_[j_ - 1]]) return 'M';
    return here.h == here.f && (here.h != here.e || query_.size() >= subject_.size()) ? 'I' : 'D';
  }

  const Scoring& scoring_;
  Residues query_, subject_;
  Count most_cells_;
  Count i_, j_;
  bool in_gap_ = false, arrived_ = false;
  std::optional<std::int32_t> score_;  // none for a walk that starts on a border
  std::string moves_;                  // last first
};

}  // namespace

Trace trace(const Scoring& scoring, Residues query, Residues subject, Count most_cells) {
  return Walker(scoring, query, subject, most_cells).run();
}

}  // namespace clfft::ops::swat
