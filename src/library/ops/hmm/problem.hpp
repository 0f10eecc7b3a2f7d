#pragma once

#include "ops/pattern.hpp"

namespace clfft::ops::hmm {

struct Problem {
  Precision precision;
  clfftHmmTask task;
  Count states, symbols;
  Pattern sequences;  // a row of symbols for each
};

[[nodiscard]] std::unique_ptr<Baked> bake_trellis(const Problem& problem, const Target& target);

}  // namespace clfft::ops::hmm
