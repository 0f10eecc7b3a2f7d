#include "ops/swat/packing.hpp"

#include <algorithm>

namespace clfft::ops::swat {
namespace {

constexpr Count most_entry = 127, most_half = 0xffff;

}  // namespace

// A gap that is opened and extended lies open + extend below its H, and a pair of residues at most `amplitude` below
// the H before it. Padding scores -open. Global scores have either sign, and get half of the range for each.
Packing::Packing(const Search& search)
    : search_(&search),
      margin_(Count{search.scoring.open} + search.scoring.extend + search.scoring.amplitude),
      gains_(search.scoring.letters) {
  const Scoring& scoring = search.scoring;
  for (Count i = 0; i < std::ssize(scoring.matrix); ++i) {
    Count& gain = gains_[i % scoring.letters];
    gain = std::max<Count>(gain, scoring.matrix[i]);
    lift = std::max(lift, -Count{scoring.matrix[i]} - scoring.open);
  }
  most_gain_ = std::ranges::max(gains_);
  bias = scoring.global ? most_half / 2 : margin_;
}

// Each residue is paired once at most, which bounds H from above. Two gaps bound it from below.
bool Packing::holds(Count subject) const {
  const Scoring& scoring = search_->scoring;
  if (most_gain_ + scoring.open + lift > most_entry) return false;
  const Database& database = search_->database;
  const Count length = database.length(subject), query_length = search_->query_length;
  const Count depth = scoring.global ? 2 * Count{scoring.open} + (query_length + length + 3) * scoring.extend : 0;
  if (depth + margin_ > bias) return false;
  if (bias + std::min(query_length, length) * most_gain_ <= most_half) return true;
  Count height = 0;
  for (Count i = 0; i < length; ++i) height += gains_[database.residues[database.starts[subject] + i]];
  return bias + height <= most_half;
}

}  // namespace clfft::ops::swat
