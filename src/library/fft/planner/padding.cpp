// Chooses the gaps in a tile. On a GPU it simulates the banks that each step's work-items reach, and tries gaps one
// level at a time. On a CPU it only breaks up strides that are multiples of 16 places.
#include "fft/planner/padding.hpp"

#include <algorithm>

#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

constexpr Count bank_row_bytes = 128;
constexpr Count sampled_threads = 96;

// The turns that the banks need beyond the fewest possible, estimated from each step's first work-items.
Count conflicts(const Sweep& sweep, Count banks) {
  Count total = 0;
  for (const Step& step : sweep.steps) {
    const Count threads = std::min(sampled_threads, step.iterations());
    if (threads == 0 || step.permutes()) continue;
    std::vector<Count> places(threads);
    Count period = 1;
    for (const Loop& loop : step.loops) {
      if (period >= threads) break;
      const auto along = sweep.tile.axes[loop.dim].places(loop.order, std::min(loop.extent, threads));
      for (Count thread = 0; thread < threads; ++thread) places[thread] += along[thread / period % loop.extent];
      period *= loop.extent;
    }
    Count extra_turns = 0;
    for (Count first = 0; first < threads; first += banks) {
      std::vector<Count> visits(banks);
      for (Count thread = first; thread < std::min(first + banks, threads); ++thread) ++visits[places[thread] % banks];
      extra_turns += std::ranges::max(visits) - 1;
    }
    const Count accesses = &step == &sweep.steps.front() || &step == &sweep.steps.back() ? 1 : 2;
    total += extra_turns * accesses * elements(step) * step.iterations() / threads;
  }
  return total;
}

// Descends one level at a time, twice over: a gap changes the strides of all outer levels.
void pad_for_banks(Sweep& sweep, Count banks, Count capacity) {
  std::vector<Count> gaps;
  lay_out_tile(sweep, [&](std::size_t, Count) { return gaps.emplace_back(0); });
  const auto apply = [&] { lay_out_tile(sweep, [&](std::size_t level, Count) { return gaps[level]; }); };
  const Count limit = std::min(capacity, sweep.tile.size + sweep.tile.size / 7);  // a larger tile would cost occupancy
  Count fewest = conflicts(sweep, banks);
  for (std::size_t visit = 0; visit < 2 * gaps.size() && fewest > 0; ++visit) {
    Count& gap = gaps[visit % gaps.size()];
    Count best = gap;
    for (gap = 0; gap < banks && fewest > 0; ++gap) {
      apply();
      if (sweep.tile.size > limit) break;
      if (const Count count = conflicts(sweep, banks); count < fewest) {
        fewest = count;
        best = gap;
      }
    }
    gap = best;
  }
  apply();
}

}  // namespace

void pad_tile(Sweep& sweep, const Mapping& mapping, Count capacity) {
  if (sweep.tile.size == 0) return;
  if (!mapping.is_cpu) {
    pad_for_banks(sweep, bank_row_bytes / mapping.element_bytes, capacity);
    return;
  }
  lay_out_tile(sweep, [](std::size_t, Count stride) { return stride % 16 == 0 ? 1 : 0; });
  if (sweep.tile.size > capacity) lay_out_tile(sweep, [](std::size_t, Count) { return 0; });
}

}  // namespace clfft::fft
