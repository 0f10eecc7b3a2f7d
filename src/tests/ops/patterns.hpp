#pragma once

#include <vector>

#include "ops/harness.hpp"

namespace clfft::test {

// Compressed sparse rows, built a row at a time.
struct SparseRows {
  std::vector<cl_ulong> offsets{0};
  std::vector<cl_uint> indices{};

  [[nodiscard]] cl_ulong rows() const { return offsets.size() - 1; }

  void add(Count index) { indices.push_back(static_cast<cl_uint>(index)); }
  void end_row() { offsets.push_back(indices.size()); }

  // Its indices come in any order, and may repeat.
  void add_random_row(Dice& dice, Count length, Count columns) {
    for (Count i = 0; i < length; ++i) add(dice.between(0, columns - 1));
    end_row();
  }
};

}  // namespace clfft::test
