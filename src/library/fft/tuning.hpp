#pragma once

#include <optional>

#include "fft/problem.hpp"
#include "fft/recipe.hpp"
#include "runtime/operator.hpp"

namespace clfft::fft {

// The winner of an earlier measurement of this problem in its class of size, in this process or in the store.
[[nodiscard]] std::optional<Recipe> remembered_recipe(const Problem& problem, const runtime::DeviceInfo& device);

// Likewise of one that was stored before there were classes, which stands for them all.
[[nodiscard]] std::optional<Recipe> classless_recipe(const Problem& problem, const runtime::DeviceInfo& device);

void remember(const Recipe& recipe, const Problem& problem, const runtime::DeviceInfo& device);

// Times the planner's candidates and that one, and remembers the fastest.
[[nodiscard]] Recipe measured_recipe(const Problem& problem, const runtime::Target& target);

}  // namespace clfft::fft
