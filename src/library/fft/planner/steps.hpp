#pragma once

#include "fft/planner/mapping.hpp"
#include "fft/schedule.hpp"

namespace clfft::fft {

// The dimensions of a sweep in a view's memory order, fastest first.
[[nodiscard]] std::vector<std::size_t> memory_order(const View& view);

// Sets the sweep's steps, and its tile without padding, from its tiling. The thread count is not read.
void make_steps(Sweep& sweep, const Mapping& mapping);

// Lays the tile out in the reader's order, leaving `gap(level, stride)` places after each row of each digit but the
// outermost. Levels count from the innermost.
void lay_out_tile(Sweep& sweep, const std::function<Count(std::size_t level, Count stride)>& gap);

// How many elements an iteration of the step holds.
[[nodiscard]] constexpr Count elements(const Step& step) { return step.kind == Step::Kind::untangle ? 2 : step.radix; }

// How many iterations of it the busiest work-item runs.
[[nodiscard]] inline Count rounds(const Step& step, const Tiling& tiling) {
  return ceil_div(step.iterations(), tiling.threads);
}

}  // namespace clfft::fft
