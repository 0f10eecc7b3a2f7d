#pragma once

#include <clFFT.ops.h>

#include <span>
#include <string_view>
#include <vector>

#include "ops/operator.hpp"

namespace clfft::ops::swat {

using Residues = std::span<const cl_uchar>;

// Up to 2^30, so that kernels can count residues and their padding in an int.
[[nodiscard]] Count length_of(cl_ulong length, std::string_view what);
inline constexpr cl_ulong most_residues = cl_ulong{1} << 30U;

// A checked clfftScoring.
struct Scoring {
  explicit Scoring(const clfftScoring& given);

  // The position of the first byte that is no residue, or else the length.
  [[nodiscard]] Count first_stray(Residues sequence) const;
  // Refuses lengths at which a score could overflow.
  void check_range(Count query_length, Count subject_length) const;

  [[nodiscard]] const cl_int* row(Count letter) const { return matrix.data() + letter * letters; }
  // The score of aligning so many residues with nothing, at the start of a sequence.
  [[nodiscard]] cl_int border(Count length) const {
    return global && length > 0 ? static_cast<cl_int>(-open - (length - 1) * extend) : 0;
  }

  bool global;
  Count letters;
  cl_int open, extend;
  std::vector<cl_int> matrix;
  Count amplitude = 0;  // the largest magnitude in the matrix
};

}  // namespace clfft::ops::swat
