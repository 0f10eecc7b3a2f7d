#pragma once

#include "ops/pattern.hpp"

namespace clfft::ops {

// For each vertex, the sources of the arcs that enter it, those of most arcs first: a search reaches them soonest, so
// one that looks for a parent stops soonest.
[[nodiscard]] Pattern reversed(const Pattern& graph);

}  // namespace clfft::ops
