#pragma once

#include <optional>

#include "fft/problem.hpp"
#include "fft/recipe.hpp"
#include "runtime/device.hpp"

namespace clfft::fft {

// The winner of an earlier measurement of this problem, at any batch count, in this process or in the store.
[[nodiscard]] std::optional<Recipe> remembered_recipe(const Problem& problem, const runtime::Device& device);

// Times the planner's candidates on buffers and a queue of its own, and remembers the fastest.
[[nodiscard]] Recipe measured_recipe(const Problem& problem, const runtime::Device& device);

}  // namespace clfft::fft
