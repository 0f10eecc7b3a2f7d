#pragma once

#include <clFFT.ops.h>

#include <span>
#include <string_view>
#include <vector>

#include "ops/names.hpp"

namespace clfft::ops::swat {

using Residues = std::span<const std::uint8_t>;

// Up to 2^30, so that kernels can count residues and their padding in an int.
[[nodiscard]] Count length_of(std::uint64_t length, std::string_view what);
inline constexpr std::uint64_t most_residues = std::uint64_t{1} << 30U;

// A checked clfftScoring.
struct Scoring {
  explicit Scoring(const clfftScoring& given, const ArrayReader& reader = {});

  // The position of the first byte that is no residue, or else the length.
  [[nodiscard]] Count first_stray(Residues sequence) const;
  // Refuses lengths at which a score could overflow.
  void check_range(Count query_length, Count subject_length) const;

  [[nodiscard]] const std::int32_t* row(Count letter) const { return matrix.data() + letter * letters; }
  // The score of aligning so many residues with nothing, at the start of a sequence.
  [[nodiscard]] std::int32_t border(Count length) const {
    return global && length > 0 ? static_cast<std::int32_t>(-open - (length - 1) * extend) : 0;
  }

  bool global;
  Count letters;
  std::int32_t open, extend;
  std::vector<std::int32_t> matrix;
  Count amplitude = 0;  // the largest magnitude in the matrix
};

}  // namespace clfft::ops::swat
