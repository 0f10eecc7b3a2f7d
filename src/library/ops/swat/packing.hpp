#pragma once

#include "ops/swat/search.hpp"

namespace clfft::ops::swat {

// How a cell is held in 16 bits without a sign, and a score in 7, and for which subjects that is sure to be exact.
struct Packing {
  explicit Packing(const Search& search);

  [[nodiscard]] bool holds(Count subject) const;

  Count lift = 0;  // added to each score + open, so that none is negative
  Count bias = 0;  // added to each cell

 private:
  const Search* search_;
  Count margin_;              // how far below the lowest H a kernel's other numbers can be
  std::vector<Count> gains_;  // the most that each letter of a subject can add to a score
  Count most_gain_ = 0;
};

}  // namespace clfft::ops::swat
