// A compute unit is held up by memory, by its own instructions, or by waiting with too few groups to switch between.
// The weights are a least-squares fit to timings of some thousands of kernels, as docs/design.md describes.
#include <algorithm>
#include <cmath>

#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

constexpr Count sector = 32, line = 128;

// Clocks that reading or writing loses, for each of these.
struct Penalties {
  double run, short_run, unaligned_run;  // of the tile
  double partial_sector, partial_line;   // of what a warp touches in a row
};
constexpr Penalties read_penalties{1.1, 0.37, 0.56, 0, 0.27}, write_penalties{0, 0.37, 2.5, 0.57, 0.4};

// Bytes that neighbouring work-items of a step touch in a row.
Count coalesced_bytes(const Step& step, const View& view, const Mapping& mapping) {
  const Strides strides = view.strides();
  const Count bytes = element_bytes(view, mapping);
  Count run = view.pairing && strides[*view.pairing] == 1 ? 2 * bytes : bytes;
  for (const Loop& loop : step.loops) {
    if (strides[loop.dim] * bytes * (view.pairing == loop.dim ? 2 : 1) != run) break;
    run *= loop.extent;
  }
  return run;
}

struct Clocks {
  double memory = 0, instructions = 0;
  double latency = 0;  // of one group, were it alone
};

void add_traffic(Clocks& clocks, const Sweep& sweep, const Step& step, const View& view, const Penalties& penalties,
                 const Mapping& mapping) {
  const auto [bytes, run, gap] = footprint(sweep, view, mapping);
  clocks.memory += 0.054 * bytes;
  clocks.latency += 0.01 * bytes;
  if (gap != 0)
    clocks.memory += bytes / real(run) *
                     (penalties.run + (run < 2 * sector ? penalties.short_run : 0) +
                      (run % sector != 0 || gap % sector != 0 ? penalties.unaligned_run : 0));
  const Count row = coalesced_bytes(step, view, mapping);
  const double requests = bytes / real(std::min(row, 2 * line));
  if (row % line != 0) clocks.memory += requests * penalties.partial_line;
  if (row % sector != 0) {
    clocks.memory += requests * penalties.partial_sector;
    clocks.latency += requests * 0.35;
  }
}

// Compilers overlap a few rounds of a step, and need registers for each.
double registers_wanted(const Sweep& sweep, double words) {
  Count held = 0, overlapped = 0;
  for (const Step& step : sweep.steps) {
    held = std::max(held, elements(step));
    overlapped = std::max(overlapped, elements(step) * std::min<Count>(rounds(step, sweep.tiling), 4));
  }
  return 21 + words * (1.22 * real(held) + 0.9 * real(overlapped));
}

// How often a warp goes through a step, idle lanes or not. The weights are for warps of 32, so others count by size.
double turns_of(const Step& step, Count threads, Count warp_size) {
  const Count whole_rounds = step.repetitions() / threads, rest = step.repetitions() % threads;
  return real(whole_rounds * ceil_div(threads, warp_size) + ceil_div(rest, warp_size)) * real(warp_size) / 32;
}

}  // namespace

double gpu_tile_cost(const Sweep& sweep, const Mapping& mapping) {
  const runtime::ComputeUnit& unit = mapping.unit;
  const Count threads = sweep.tiling.threads, warps = ceil_div(threads, unit.warp_size);
  const double words = real(mapping.scalar_bytes) / 4;

  // A group's warps are dealt out to the schedulers, and take registers in eights.
  const Count share = std::max<Count>(unit.lane_registers / ceil_div(warps, unit.schedulers) / 8, 1) * 8;
  const double wanted = registers_wanted(sweep, words);
  const double registers = std::min({wanted, real(unit.item_registers), real(share)});
  const double spilled = wanted / registers - 1;
  const double tile_bytes = 1.04 * real(sweep.tile.size * mapping.element_bytes) + 1024;
  const Count fitting =
      std::min({unit.warps / warps, static_cast<Count>(real(unit.lane_registers) / registers) * unit.schedulers / warps,
                static_cast<Count>(1.02 * real(std::max(unit.local_bytes, mapping.local_bytes)) / tile_bytes)});
  const Count resident = std::clamp<Count>(fitting, 1, unit.groups);

  Clocks clocks;
  Count most_rounds = 1;
  add_traffic(clocks, sweep, sweep.steps.front(), sweep.reader, read_penalties, mapping);
  add_traffic(clocks, sweep, sweep.steps.back(), sweep.writer, write_penalties, mapping);
  for (const Step& step : sweep.steps) {
    const bool first = &step == &sweep.steps.front(), last = &step == &sweep.steps.back();
    const bool permutes = std::ranges::count(step.loops, Order::rader, &Loop::order) > 0;
    const double count = real(elements(step)), arithmetic = words * arithmetic_of(step);
    const double turns = turns_of(step, threads, unit.warp_size);
    const double exchanges = 1.2 * words * ((first ? 0 : 1) + (last ? 0 : 1)) + (permutes ? 1.5 : 0);
    clocks.instructions += turns * (2.6 + 0.18 * arithmetic + count * (exchanges + 6.8 * spilled));
    clocks.latency += turns * 0.087 * arithmetic;
    if (first) clocks.latency += 310 * real(ceil_div(rounds(step, sweep.tiling), step.unroll));
    if (step.kind == Step::Kind::digit) most_rounds = std::max(most_rounds, rounds(step, sweep.tiling));
  }
  // Memory and computing overlap, though not perfectly, and less so with fewer warps.
  // A group that is alone on its compute unit, and cannot fetch for the next one, overlaps them less still. That
  // figure is assumed and not fitted: it lies between the fitted one and 1, which would be no overlap at all.
  const double sharpness = resident == 1 && !mapping.prefetches ? 2 : 3.4;
  const double computing = clocks.instructions + clocks.latency / real(resident);
  return std::pow(std::pow(clocks.memory, sharpness) + std::pow(computing, sharpness), 1 / sharpness) *
         std::pow(most_rounds, 0.034) * std::exp(0.55 / real(resident * warps));
}

}  // namespace clfft::fft
