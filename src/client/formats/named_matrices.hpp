#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/substitutions.hpp"

// The scoring matrices that need no file.
namespace clfft::client {

// The name may be in either case.
[[nodiscard]] std::optional<Substitutions> named_matrix(std::string_view name);
// For a message.
[[nodiscard]] std::string matrix_names();

// A code for several bases, such as N, scores the mean of those that it stands for, rounded.
[[nodiscard]] Substitutions nucleotide_matrix(double reward, double penalty);

// Karlin and Altschul's constants: m and n random residues have k m n exp(-lambda s) alignments that score s or more.
struct Statistics {
  double lambda, k;
};
// With gaps they come from simulations, so they are known for a few schemes only.
[[nodiscard]] std::optional<Statistics> statistics_of(const Substitutions& matrix, double open, double extend);

}  // namespace clfft::client
