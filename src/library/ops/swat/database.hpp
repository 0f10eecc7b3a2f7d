#pragma once

#include <array>
#include <vector>

#include "ops/swat/scoring.hpp"

namespace clfft::ops::swat {

// The checked subjects of a clfftSwat.
struct Database {
  Database(const clfftSwat& given, const Scoring& scoring, const ArrayReader& reader);

  [[nodiscard]] Count size() const { return std::ssize(starts) - 1; }
  [[nodiscard]] Count length(Count subject) const { return starts[subject + 1] - starts[subject]; }

  std::vector<Count> starts;
  std::vector<std::uint8_t> residues;
  Count longest = 0;
};

// Subjects as kernels read them: the longest first, in bundles of `width` that are aligned side by side. A
// bundle is a run of steps, and a step holds four residues of each of its subjects. Padding comes first, so all end
// together.
struct Bundles {
  static constexpr Count step_residues = 4;

  Bundles(const Database& database, std::vector<std::int32_t> subjects, Count width, std::uint8_t padding);

  [[nodiscard]] Count size() const { return std::ssize(first_steps) - 1; }
  [[nodiscard]] Count steps(Count bundle) const { return first_steps[bundle + 1] - first_steps[bundle]; }

  std::vector<Count> first_steps{0};
  std::vector<std::array<std::int32_t, 2>>
      members;  // each one's number in the database, or -1 for none, and the length of its padding
  std::vector<std::uint8_t> residues;
};

}  // namespace clfft::ops::swat
