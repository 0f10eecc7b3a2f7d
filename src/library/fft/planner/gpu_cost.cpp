// A compute unit is held up by memory, by its own instructions, or by waiting with too few groups to switch between.
#include "fft/planner/gpu_cost.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"
#include "runtime/hints.hpp"

namespace clfft::fft {
namespace {

constexpr Count sector = 32, line = 128;  // bytes
constexpr Count register_granule = 8;
constexpr Count overlapped_rounds = 4;  // compilers overlap so many rounds of a step, and need registers for each

// What a launch takes more where launches cannot overlap, as through OpenCL: clocks on the device, and a factor on the
// host.
constexpr double launch_gap = 1900, slower_host = 1.65;

constexpr double uncrowded = 0.7;  // tiles can take this share of local memory and leave the first cache enough
constexpr double doubt_of_pass = 0.03;

// Bytes that neighbouring work-items of a step touch in a row.
Count coalesced_bytes(const Step& step, const View& view, const Mapping& mapping) {
  const Strides strides = view.strides();
  const Count bytes = element_bytes(view, mapping);
  Count run = view.pairing && strides[*view.pairing] == 1 ? 2 * bytes : bytes;
  for (const Loop& loop : step.loops) {
    if (strides[loop.dim] * bytes * (view.pairing == loop.dim ? 2 : 1) != run) break;
    run *= std::max<Count>(loop.extent, 1);  // two reals have no pairs to untangle
  }
  return run;
}

// How many more blocks than its length needs a run of bytes touches, in the mean, if it begins and ends at any
// multiples of `alignment`.
double extra_blocks(Count alignment, Count block) { return 1 - real(std::gcd(alignment, block)) / real(block); }

GpuProfile::Traffic traffic_of(const Sweep& sweep, const Step& step, const View& view, const Mapping& mapping) {
  const auto [bytes, run, pitch] = footprint(sweep, view, mapping);
  const Count row = coalesced_bytes(step, view, mapping);
  const double runs = pitch != 0 ? bytes / real(run) : 0, requests = bytes / real(std::min(row, 2 * line));
  const Strides strides = view.strides();
  Count row_alignment = row;
  for (std::size_t dim = 0; dim < strides.size(); ++dim)
    if (const Count stride = strides[dim] * element_bytes(view, mapping);
        stride >= row && (sweep.dims[dim].extent > 1 || sweep.dims[dim].per_item))
      row_alignment = std::gcd(row_alignment, stride);
  // Where a long row ends, it cuts a request in two.
  const double pieces = requests + (row > 2 * line ? bytes / real(row) : 0);
  return {.bytes = bytes,
          .runs = runs,
          .straddling_runs = runs * extra_blocks(std::gcd(run, pitch), line),
          .unaligned_runs = runs * extra_blocks(std::gcd(run, pitch), sector),
          .requests = requests,
          .partial_requests = pieces * extra_blocks(row_alignment, sector)};
}

// How often a warp goes through a step, idle lanes or not. The weights are for warps of 32, so others count by size.
double turns_of(const Step& step, Count threads, Count warp_size) {
  const Count whole_rounds = step.iterations() / threads, rest = step.iterations() % threads;
  return real(whole_rounds * ceil_div(threads, warp_size) + ceil_div(rest, warp_size)) * real(warp_size) / 32;
}

// Of local memory, with the tile's padding and what the driver keeps for each group.
double group_bytes(std::span<const GpuProfile> passes) {
  return 1.04 * real(std::ranges::max(passes, {}, &GpuProfile::local_bytes).local_bytes) + 1024;
}

double unit_bytes(const runtime::DeviceInfo& device) {
  return real(std::max(device.unit.local_bytes, device.local_bytes));
}

// With fewer, a kernel begins to spill. Rather than that, a compiler will give up overlapping the rounds of a step.
double needed_registers(double held_words, double overlapped_words) {
  return 18 + 1.08 * held_words + 1.02 * overlapped_words;
}

double p_norm(double a, double b, double p) {
  const auto [low, high] = std::minmax(a, b);
  return high * std::pow(1 + std::pow(low / high, p), 1 / p);
}

}  // namespace

GpuProfile gpu_profile(const Sweep& sweep, const Mapping& mapping, Count items) {
  const double words = real(mapping.scalar_bytes) / 4;
  GpuProfile p{};
  p.read = traffic_of(sweep, sweep.steps.front(), sweep.reader, mapping);
  p.written = traffic_of(sweep, sweep.steps.back(), sweep.writer, mapping);
  p.threads = sweep.tiling.threads;
  p.local_bytes = sweep.tile.size * mapping.element_bytes;
  p.steps = real(std::ssize(sweep.steps));
  p.bursts = real(ceil_div(rounds(sweep.steps.front(), sweep.tiling), sweep.steps.front().unroll));
  for (const Step& step : sweep.steps) {
    const bool first = &step == &sweep.steps.front(), last = &step == &sweep.steps.back();
    const double count = real(elements(step)), arithmetic = words * arithmetic_of(step);
    const double turns = turns_of(step, p.threads, mapping.device.unit.warp_size),
                 rounds = real(fft::rounds(step, sweep.tiling));
    p.turns += turns;
    p.arithmetic += turns * arithmetic;
    p.elements += turns * count;
    const double tile_words = turns * count * words * ((first ? 0 : 1) + (last ? 0 : 1));
    p.tile_words += tile_words;
    if (!step.loops.empty() && step.loops.front().extent % (warp / 2) != 0) p.ragged_words += tile_words;
    if (step.twiddled) p.twiddle_words += turns * (count - 1) * words;
    if (step.permutes()) p.permuted += turns * count;
    p.staged += turns * count *
                real((first ? std::ssize(sweep.reader.stages) : 0) + (last ? std::ssize(sweep.writer.stages) : 0));
    p.item_arithmetic += rounds * arithmetic;
    p.item_elements += rounds * count;
    p.held_words = std::max(p.held_words, words * count);
    p.overlapped_words = std::max(p.overlapped_words, words * count * std::min(rounds, real(overlapped_rounds)));
  }
  // The compiler keeps the places that Rader's way in has looked up, for the way out.
  if (sweep.steps.front().permutes()) p.overlapped_words += real(sweep.steps.front().unroll);
  p.groups = p.groups_in_item = 1;
  for (std::size_t dim = 0; dim < sweep.dims.size(); ++dim) {
    p.groups *= sweep.tiles_along(dim, items);
    p.groups_in_item *= sweep.tiles_along(dim, 1);
  }
  return p;
}

struct GpuCost::Occupancy {
  double most_registers;  // that a work-item can have
  double groups;          // that run side by side on a unit, in the mean over what the compiler may do
  Count warps;            // of one group
  double sharpness;
  double crowding;  // the first cache gets what the tiles leave of local memory, and is short of this share
};

// Of one group.
struct GpuCost::Clocks {
  double memory = 0, instructions = 0;
  double latency = 0;  // were it alone
};

GpuCost::GpuCost(const runtime::DeviceInfo& device, Workload workload, const GpuWeights& weights)
    : device_(device), workload_(workload), w_(weights), miss_(misses(workload.bytes, w_.kept)) {}

double GpuCost::misses(double bytes, double kept) const {
  return 1 / (1 + std::pow(kept * real(device_.cache_bytes) / bytes, w_.steepness));
}

// As many as the unit's warps and local memory allow. A kernel has the needs of its greediest pass.
Count GpuCost::groups_by_size(std::span<const GpuProfile> passes) const {
  constexpr double local_slack = 1.02;
  const runtime::ComputeUnit& unit = device_.unit;
  return std::min({unit.warps / ceil_div(passes.front().threads, unit.warp_size),
                   static_cast<Count>(local_slack * unit_bytes(device_) / group_bytes(passes)), unit.groups});
}

// NVIDIA's assembler guesses how many registers are worth a group less. On long kernels it guesses badly, either way,
// and a wrong guess can add half to the time. Telling it costs a second assembly, which short kernels are spared.
Count GpuCost::resident_groups(std::span<const GpuProfile> passes) const {
  constexpr double long_kernel = 4;  // steps
  double steps = 0, registers = 48;  // that any kernel needs
  for (const GpuProfile& pass : passes) {
    steps += pass.steps;
    registers = std::max(registers, needed_registers(pass.held_words, pass.overlapped_words));
  }
  if (!device_.has_ptx || steps < long_kernel) return 0;
  const runtime::ComputeUnit& unit = device_.unit;
  const Count warps = unit.lane_registers / round_up(std::llround(registers), register_granule) * unit.schedulers;
  const Count by_registers = warps / ceil_div(passes.front().threads, unit.warp_size);
  return std::max<Count>(std::min(by_registers, groups_by_size(passes)), 1);
}

GpuCost::Occupancy GpuCost::occupancy(std::span<const GpuProfile> passes) const {
  const runtime::ComputeUnit& unit = device_.unit;
  double wanted = 0;
  for (const GpuProfile& pass : passes)
    wanted = std::max(wanted, w_.base_registers + w_.held_registers * pass.held_words +
                                  w_.overlapped_registers * pass.overlapped_words);
  // A group's warps are dealt out to the schedulers.
  const Count warps = ceil_div(passes.front().threads, unit.warp_size);
  const Count share =
      std::max<Count>(unit.lane_registers / ceil_div(warps, unit.schedulers) / register_granule, 1) * register_granule;
  const bool joined = passes.size() > 1;
  const double most_registers = real(std::min(unit.item_registers, share)),
               registers = std::min(wanted, most_registers);
  // A whole number of groups fit. Within the doubt of the next whole number, they do so with some chance.
  const double by_registers = real(unit.lane_registers * unit.schedulers) / registers /
                              real(round_up(warps, warps > unit.schedulers ? unit.schedulers : 1));
  const double nearest = std::max(std::round(by_registers), 1.0), doubt = std::min(w_.register_doubt * nearest, 0.5);
  const double chance = std::clamp(0.5 + (by_registers - nearest) / (2 * doubt), 0.0, 1.0);
  const Count told = resident_groups(passes);
  const double groups =
      told > 0 ? real(told) : std::max(std::min(nearest - 1 + chance, real(groups_by_size(passes))), 1.0);
  // What a lone group can overlap by prefetching is fitted; without that, the figure is assumed.
  const double lone = runtime::can_prefetch(device_) ? w_.lone_sharpness : 2;
  return {most_registers, groups, warps,
          std::lerp(lone, joined ? w_.joined_sharpness : w_.sharpness, std::min(groups - 1, 1.0)),
          std::max(groups * group_bytes(passes) / unit_bytes(device_) - uncrowded, 0.0)};
}

GpuCost::Clocks GpuCost::group_clocks(const GpuProfile& pass, double most_registers, double read_miss,
                                      double write_miss) const {
  const GpuProfile::Traffic &in = pass.read, &out = pass.written;
  const double spilled = std::max(needed_registers(pass.held_words, pass.held_words) / most_registers - 1, 0.0);
  return {.memory = w_.cache_byte * (in.bytes + out.bytes) + w_.straddling_read * in.straddling_runs +
                    w_.straddling_write * out.straddling_runs + w_.partial_write * out.partial_requests +
                    read_miss * (w_.memory_byte * in.bytes + w_.missed_run * in.runs) +
                    write_miss * (w_.memory_byte * out.bytes + w_.unaligned_write * out.unaligned_runs),
          .instructions = w_.turn * pass.turns + w_.arithmetic * pass.arithmetic + w_.tile_word * pass.tile_words +
                          w_.permuted * pass.permuted + w_.staged * pass.staged + w_.spilled * spilled * pass.elements +
                          w_.ragged_word * pass.ragged_words + w_.twiddle_word * pass.twiddle_words +
                          w_.request * (in.requests + out.requests),
          .latency = w_.wait_per_tile_word * pass.tile_words + w_.wait_per_arithmetic * pass.arithmetic +
                     w_.wait_per_burst * pass.bursts + w_.wait_per_step * pass.steps +
                     w_.wait_per_run * (in.unaligned_runs + out.unaligned_runs) +
                     w_.wait_per_item_arithmetic * pass.item_arithmetic +
                     w_.wait_per_item_element * pass.item_elements};
}

// All units share the memory, but the busiest one sets the time of computing. The two overlap, though not perfectly,
// and less so with few warps or few waves of groups.
double GpuCost::clocks_of(const Clocks& mean, double groups, const Occupancy& occupancy) const {
  const double share = groups / real(device_.compute_units), busiest = std::ceil(share);
  const double filled = std::max(busiest / occupancy.groups, 1.0),
               waves = std::lerp(filled, std::ceil(filled), w_.last_wave);
  const double memory = share * mean.memory, computing = busiest * mean.instructions + waves * mean.latency;
  return (p_norm(memory, computing, occupancy.sharpness) + w_.ramp * std::min(memory, computing) / waves) *
         std::exp(w_.few_warps / (occupancy.groups * real(occupancy.warps)) +
                  (busiest > 1 ? w_.crowded * occupancy.crowding : 0));
}

double GpuCost::launch(std::span<const GpuProfile> passes, Count lag) const {
  const Occupancy fitting = occupancy(passes);
  if (passes.size() == 1)
    return w_.launch +
           clocks_of(group_clocks(passes[0], fitting.most_registers, miss_, miss_), real(passes[0].groups), fitting);

  double groups = 0, between_bytes = 0;  // of one item
  for (const GpuProfile& pass : passes) {
    groups += real(pass.groups_in_item);
    if (&pass != &passes.back()) between_bytes += real(pass.groups_in_item) * pass.written.bytes;
  }
  const double items = real(workload_.items), handovers = real(std::ssize(passes) - 1);
  const double miss = std::min(miss_, misses(between_bytes * std::min(real(lag) + 1, items),
                                             workload_.uses_scratch ? w_.kept_slots : w_.kept_joined));
  // The passes of a large batch run side by side, and those of a small one in turn.
  Clocks mean;
  double in_turn = 0;
  for (const GpuProfile& pass : passes) {
    Clocks own = group_clocks(pass, fitting.most_registers, &pass == &passes.front() ? miss_ : miss,
                              &pass == &passes.back() ? miss_ : miss);
    own.latency += w_.wait_per_ticket;
    own.memory += w_.ticket;
    in_turn += clocks_of(own, items * real(pass.groups_in_item), fitting);
    for (double Clocks::* part : {&Clocks::memory, &Clocks::instructions, &Clocks::latency})
      mean.*part += own.*part * real(pass.groups_in_item) / groups;
  }
  const double side_by_side = std::max(1 - handovers * real(lag) / items, 0.0);
  const double stalls = 1 + w_.stall * items_at_work(passes, fitting) / real(lag);
  // As far as they meet in memory and not in the cache, joined passes deserve the doubt that run() has of separate
  // ones.
  const double doubt = 1 + doubt_of_pass * handovers * miss;
  return w_.launch + handovers * w_.handover +
         doubt * std::lerp(in_turn, stalls * clocks_of(mean, items * groups, fitting), side_by_side);
}

double GpuCost::run(double device_clocks, std::size_t launches) const {
  constexpr double sharpness = 8;  // the host enqueues while the device works
  const auto count = static_cast<double>(launches);
  // The estimate of a pass at memory's speed can only be too low, so of two that are close, the one with fewer is
  // safer.
  device_clocks *= 1 + doubt_of_pass * (count - 1);
  if (device_.launches_overlap) return p_norm(device_clocks, w_.host_launch * count, sharpness);
  return p_norm(device_clocks + launch_gap * count, slower_host * w_.host_launch * count, sharpness);
}

double GpuCost::items_at_work(std::span<const GpuProfile> passes, const Occupancy& occupancy) const {
  Count groups = 0;
  for (const GpuProfile& pass : passes) groups += pass.groups_in_item;
  return real(device_.compute_units) * occupancy.groups / real(groups);
}

// A tile is best drawn after those that it needs have ended, and before the cache has dropped what they wrote.
Count GpuCost::lag(std::span<const GpuProfile> passes) const {
  constexpr double lag_margin = 2;  // times the items that are being worked on
  constexpr double most_of_cache = 0.25;
  const double cached =
      most_of_cache * real(device_.cache_bytes) / (real(passes[0].groups_in_item) * passes[0].written.bytes);
  return std::max<Count>(std::llround(std::min(lag_margin * items_at_work(passes, occupancy(passes)), cached)), 1);
}

}  // namespace clfft::fft
