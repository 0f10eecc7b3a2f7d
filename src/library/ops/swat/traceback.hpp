#pragma once

#include <string>

#include "ops/swat/scoring.hpp"

namespace clfft::ops::swat {

struct Trace {
  clfftAlignment alignment;
  std::string cigar;
};

// A local alignment ends at the first best cell, by rows. On the way back, a pair of residues is preferred, then a step
// along the longer sequence (the query, if they are equal), and extending a gap to opening it. No choice depends on
// `most_cells`, the largest part of the table that is held at once.
[[nodiscard]] Trace trace(const Scoring& scoring, Residues query, Residues subject, Count most_cells = Count{1} << 20);

// The same for what a caller gives, which it checks.
[[nodiscard]] Trace trace_of(const clfftSequencePair& pair);

}  // namespace clfft::ops::swat
