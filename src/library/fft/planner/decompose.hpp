#pragma once

#include "fft/planner/mapping.hpp"
#include "fft/recipe.hpp"

namespace clfft::fft {

// The promising ways to share a problem's factors among sweeps, judged by the sizes of their tiles alone.
[[nodiscard]] std::vector<Decomposition> decompositions(const Problem& problem, const Mapping& mapping);

}  // namespace clfft::fft
