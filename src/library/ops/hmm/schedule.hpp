#pragma once

#include <cstdint>
#include <vector>

#include "ops/hmm/problem.hpp"

// How the sequences are cut up for a device. hmm.cl explains the terms.
namespace clfft::ops::hmm {

// The `lanes` work-items that hold a vector over the states, each as `chunks` vectors of `width` numbers.
struct Team {
  Team(const Problem& problem, const DeviceInfo& device);

  Count width = 4, chunks = 1, lanes = 1;
  Count padded;        // all those numbers
  Count in_group = 1;  // teams
  Count on_device;     // teams that keep it busy
  Count pair_rows;     // that one work-item of `pairs` sums
};

struct Piece {
  std::int32_t first, length;  // in the observations
  std::int32_t index, count;   // among the pieces of its sequence
  std::int32_t sequence;
};

// Adds the rows from `begin` up to `end` of some list, for row `target` of another.
struct Sum {
  std::uint32_t begin, end, target;
};

// Part of one of the schedule's lists.
struct Span {
  Count first = 0, count = 0;
};

// The sequences that are in scratch together.
struct Batch {
  Span rows, pieces, segments, symbols;
  Count longest = 0, most_pieces = 1;  // of a piece, and of a sequence

  [[nodiscard]] bool has_trees() const { return most_pieces > 1; }
};

class Schedule {
 public:
  Schedule(const Problem& problem, const Team& team, const DeviceInfo& device);

  std::vector<Batch> batches;
  std::vector<Piece> pieces;

  // For training. Each batch's rows by symbol, and then each sequence's first row as if it had one more symbol.
  std::vector<std::uint32_t> order;
  std::vector<Sum> segments;  // of that order, each with one symbol
  std::vector<Sum> symbols;   // of the segments

 private:
  void cut(const Problem& problem, const Team& team, Span sequences);
  void sort_by_symbol(const Problem& problem, Span sequences);
};

}  // namespace clfft::ops::hmm
