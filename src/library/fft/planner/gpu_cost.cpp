// A compute unit is held up by memory, by its own instructions, or by waiting with too few groups to switch between.
// The weights are a least-squares fit to timings of some thousands of kernels, as docs/design.md describes. Times are
// in clocks of one compute unit, and a word is 32 bits.
#include <algorithm>
#include <cmath>

#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"
#include "runtime/hints.hpp"

namespace clfft::fft {
namespace {

constexpr Count sector = 32, line = 128;  // bytes

constexpr struct {
  double memory_per_byte = 0.054;  // clocks of the memory system

  // Clocks of instructions in one turn of a warp through a step.
  double turn = 2.6, arithmetic = 0.18;    // in any case; for each instruction of arithmetic
  double tile_word = 1.2, permuted = 1.5;  // for each word to or from the tile; for each place that is looked up
  double spilled = 6.8;                    // for each element, if twice the registers are wanted that it can have

  // Clocks that one group waits.
  double wait_per_byte = 0.01, wait_per_request = 0.35;      // the latter where a request ends within a sector
  double wait_per_arithmetic = 0.087, wait_per_burst = 310;  // the latter for loads that are issued together

  // Registers of a work-item: in any case, and for each real word of the elements of one round and of several.
  double base_registers = 21, held_registers = 1.22, overlapped_registers = 0.9;
  Count overlapped_rounds = 4;

  // A group takes tile_growth * tile + group_bytes of local memory, out of local_slack * the unit's.
  double tile_growth = 1.04, group_bytes = 1024, local_slack = 1.02;

  // Memory and computing add up as a p-norm, with the sharpness as p: 1 would be no overlap at all. The second is for a
  // group that is alone on its unit and cannot prefetch for the next one; that one is assumed, not fitted.
  double sharpness = 3.4, lone_sharpness = 2;
  double rounds_exponent = 0.034, few_warps = 0.55;  // the total grows by rounds^first and exp(second / warps)
} weights;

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
  const auto [bytes, run, pitch] = footprint(sweep, view, mapping);
  clocks.memory += weights.memory_per_byte * bytes;
  clocks.latency += weights.wait_per_byte * bytes;
  if (pitch != 0)
    clocks.memory += bytes / real(run) *
                     (penalties.run + (run < 2 * sector ? penalties.short_run : 0) +
                      (run % sector != 0 || pitch % sector != 0 ? penalties.unaligned_run : 0));
  const Count row = coalesced_bytes(step, view, mapping);
  const double requests = bytes / real(std::min(row, 2 * line));
  if (row % line != 0) clocks.memory += requests * penalties.partial_line;
  if (row % sector != 0) {
    clocks.memory += requests * penalties.partial_sector;
    clocks.latency += requests * weights.wait_per_request;
  }
}

// Compilers overlap a few rounds of a step, and need registers for each.
double registers_wanted(const Sweep& sweep, double words) {
  Count held = 0, overlapped = 0;
  for (const Step& step : sweep.steps) {
    held = std::max(held, elements(step));
    overlapped = std::max(overlapped, elements(step) * std::min(rounds(step, sweep.tiling), weights.overlapped_rounds));
  }
  return weights.base_registers +
         words * (weights.held_registers * real(held) + weights.overlapped_registers * real(overlapped));
}

// How often a warp goes through a step, idle lanes or not. The weights are for warps of 32, so others count by size.
double turns_of(const Step& step, Count threads, Count warp_size) {
  const Count whole_rounds = step.iterations() / threads, rest = step.iterations() % threads;
  return real(whole_rounds * ceil_div(threads, warp_size) + ceil_div(rest, warp_size)) * real(warp_size) / 32;
}

}  // namespace

double gpu_tile_cost(const Sweep& sweep, const Mapping& mapping) {
  const runtime::ComputeUnit& unit = mapping.device.unit;
  const Count threads = sweep.tiling.threads, warps = ceil_div(threads, unit.warp_size);
  const double words = real(mapping.scalar_bytes) / 4;

  // A group's warps are dealt out to the schedulers, and take registers in eights.
  const Count share = std::max<Count>(unit.lane_registers / ceil_div(warps, unit.schedulers) / 8, 1) * 8;
  const double wanted = registers_wanted(sweep, words);
  const double registers = std::min({wanted, real(unit.item_registers), real(share)});
  const double spilled = wanted / registers - 1;
  const double tile_bytes = weights.tile_growth * real(sweep.tile.size * mapping.element_bytes) + weights.group_bytes;
  const double local_bytes = weights.local_slack * real(std::max(unit.local_bytes, mapping.device.local_bytes));
  // The groups that run side by side: as many as the unit's warps, registers and local memory allow.
  const Count by_registers = static_cast<Count>(real(unit.lane_registers) / registers) * unit.schedulers / warps;
  const Count fitting = std::min({unit.warps / warps, by_registers, static_cast<Count>(local_bytes / tile_bytes)});
  const Count resident = std::clamp<Count>(fitting, 1, unit.groups);

  Clocks clocks;
  Count most_rounds = 1;
  add_traffic(clocks, sweep, sweep.steps.front(), sweep.reader, read_penalties, mapping);
  add_traffic(clocks, sweep, sweep.steps.back(), sweep.writer, write_penalties, mapping);
  for (const Step& step : sweep.steps) {
    const bool first = &step == &sweep.steps.front(), last = &step == &sweep.steps.back();
    const double count = real(elements(step)), arithmetic = words * arithmetic_of(step);
    const double turns = turns_of(step, threads, unit.warp_size);
    const double exchanges =
        weights.tile_word * words * ((first ? 0 : 1) + (last ? 0 : 1)) + (step.permutes() ? weights.permuted : 0);
    clocks.instructions +=
        turns * (weights.turn + weights.arithmetic * arithmetic + count * (exchanges + weights.spilled * spilled));
    clocks.latency += turns * weights.wait_per_arithmetic * arithmetic;
    if (first) clocks.latency += weights.wait_per_burst * real(ceil_div(rounds(step, sweep.tiling), step.unroll));
    if (step.kind == Step::Kind::digit) most_rounds = std::max(most_rounds, rounds(step, sweep.tiling));
  }
  // Memory and computing overlap, though not perfectly, and less so with fewer warps.
  const double sharpness =
      resident == 1 && !runtime::can_prefetch(mapping.device) ? weights.lone_sharpness : weights.sharpness;
  const double computing = clocks.instructions + clocks.latency / real(resident);
  return std::pow(std::pow(clocks.memory, sharpness) + std::pow(computing, sharpness), 1 / sharpness) *
         std::pow(most_rounds, weights.rounds_exponent) * std::exp(weights.few_warps / real(resident * warps));
}

}  // namespace clfft::fft
