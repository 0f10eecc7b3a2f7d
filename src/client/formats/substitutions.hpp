#pragma once

#include <string>
#include <vector>

#include "problems/sequences.hpp"

namespace clfft::client {

// A scoring matrix as its user gives it.
struct Substitutions {
  std::string alphabet;
  std::vector<double> scores;
  std::string name{};            // Empty for a file's.
  double open = 11, extend = 1;  // The penalties that go with it.
};

// NCBI's layout: a line of letters, and then a row for each, in any order, that starts with its letter.
[[nodiscard]] Substitutions read_substitutions(const std::string& path);

// Multiplies everything by the least number that makes it whole.
[[nodiscard]] Scheme whole_scheme(const Substitutions& matrix, double open, double extend, bool global);

}  // namespace clfft::client
