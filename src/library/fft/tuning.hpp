#pragma once

#include <optional>

#include "fft/problem.hpp"
#include "fft/recipe.hpp"
#include "runtime/operator.hpp"

namespace clfft::fft {

// The winner of an earlier measurement of this problem, at any batch count, in this process or in the store.
[[nodiscard]] std::optional<Recipe> remembered_recipe(const Problem& problem, const runtime::DeviceInfo& device);

// Times the planner's candidates, and remembers the fastest.
[[nodiscard]] Recipe measured_recipe(const Problem& problem, const runtime::Target& target);

}  // namespace clfft::fft
