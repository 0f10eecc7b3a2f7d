#include "fft/schedule.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clfft::fft {
namespace {

constexpr Count scratch_alignment = 256;

Count end_of_parts(const Schedule& schedule, std::size_t end, Count batch) {
  const Count items = std::min(batch, schedule.is_joined() ? schedule.slots() : schedule.chunk_items);
  Count bytes = end > static_cast<std::size_t>(Buffer::counters) ? schedule.counter_bytes(batch) : 0;
  for (auto part = static_cast<std::size_t>(Buffer::work); part < end; ++part)
    if (schedule.item_bytes[part] != 0) bytes = round_up(bytes, scratch_alignment) + schedule.item_bytes[part] * items;
  return bytes;
}

const char* name(Buffer buffer) {
  constexpr std::array names{"input", "output", "filter", "spectrum", "local memory"};
  return is_scratch(buffer) ? "scratch" : names[static_cast<std::size_t>(buffer)];
}

std::string describe_factor(const Sweep& sweep, std::size_t i) {
  const Count length = sweep.dims[sweep.factors[i]].extent;
  const bool real = sweep.real && i == 0;
  const Count points = real && length % 2 == 0 ? length / 2 : length, period = product(sweep.tiling.radices[i]);
  const char* method = period < points ? "Rader " : "Bluestein ";
  return fmt::format("{}{} ({}{})", real ? "real " : "", length, period == points ? "" : method,
                     fmt::join(sweep.tiling.radices[i], "*"));
}

}  // namespace

bool Sweep::transforms(std::size_t dim) const { return std::ranges::find(factors, dim) != factors.end(); }

bool Sweep::repeats_columns(Count lanes) const {
  if (!repeatable || lanes == 1 || !tiling.lane_dim) return false;
  const Dim& dim = dims[*tiling.lane_dim];
  return !dim.per_item && dim.extent >= lanes && dim.extent % tiling.columns[*tiling.lane_dim] != 0;
}

Count Sweep::tiles_along(std::size_t dim, Count items) const {
  return transforms(dim) ? 1 : ceil_div(dims[dim].extent * (dims[dim].per_item ? items : 1), tiling.columns[dim]);
}

Count Pass::tiles(const Sweep& sweep, bool spread, Count items) const {
  Count count = 1;
  for (std::size_t dim = 0; dim < sweep.dims.size(); ++dim)
    if (spreads(sweep.dims[dim]) == spread) count *= sweep.tiles_along(dim, items);
  return count;
}

Count Pass::carried_columns(const Sweep& sweep) const { return sweeps.size() > 1 ? 1 : product(sweep.tiling.columns); }

// Rows keep pairs aligned, and begin in different banks.
Count Pass::carry_pitch() const { return round_up(target().carry.value().extent, 4) + 2; }

// One copy does where an iteration writes only what it has itself read: for sums, and where the hop is a multiple of
// the distance between a butterfly's elements. But the vectors of a fused pass may overlap, and would add twice.
Count Pass::carry_copies(const Sweep& sweep) const {
  const Count shift = target().carry.value().shift;
  if (sweeps.size() > 1) return 2;
  if (shift == 0 || sweep.steps.empty()) return 1;
  const Step& last = sweep.steps.back();
  const bool is_regular = last.kind == Step::Kind::digit && sweep.factors.size() == 1 && sweep.writer.stages.empty();
  const Count distance = (last.exit.frequency ? last.done : last.rest) * (sweep.writer.pairing ? 2 : 1);
  return is_regular && shift % distance == 0 ? 1 : 2;
}

Count Pass::carry_reals(const Sweep& sweep) const {
  if (!target().carry) return 0;
  return carry_copies(sweep) * carried_columns(sweep) * carry_pitch() * (target().layout == Layout::real ? 1 : 2);
}

Count groups_of(std::span<const Pass> launch, Count items) {
  Count groups = 0;
  for (const Pass& pass : launch) groups += launch.size() > 1 ? pass.groups(1) * items : pass.groups(items);
  return groups;
}

// An item is in use from the start of its first pass's round to the end of its last one's. The next item in its slot
// then follows by a whole lag, as each pass follows the one before.
Count Schedule::slots() const { return recipe.lag * std::ssize(passes) + 1; }

// A sweep from the work array to the output then runs in place, where a column's second reading would find its result.
bool Schedule::works_in_output(bool sides_are_apart) const {
  const auto rereads_work = [&](const Pass& pass) {
    return pass.source().buffer == Buffer::work && pass.sweeps.size() == 1 &&
           pass.sweeps[0].repeats_columns(recipe.lanes);
  };
  return sides_are_apart && output_can_be_work && std::ranges::none_of(passes, rereads_work);
}

bool Schedule::uses_scratch(bool sides_are_apart) const {
  return !works_in_output(sides_are_apart) &&
         std::ranges::any_of(passes, [](const Pass& pass) { return is_scratch(pass.target().buffer); });
}

Count Schedule::counter_bytes(Count batch) const {
  return is_joined() ? 4 * (first_counter + std::ssize(passes) * std::min(batch, chunk_items)) : 0;
}

Count Schedule::scratch_offset(Buffer part, Count batch) const {
  return round_up(end_of_parts(*this, static_cast<std::size_t>(part), batch), scratch_alignment);
}

Count Schedule::scratch_bytes(Count batch) const { return end_of_parts(*this, buffer_count, batch); }

std::string describe(const Sweep& sweep) {
  std::vector<std::string> factors(sweep.factors.size());
  for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = describe_factor(sweep, i);
  std::string text = fmt::format("{} -> {}: ", name(sweep.reader.array.buffer), name(sweep.writer.array.buffer));
  const Array &from = sweep.reader.array, &to = sweep.writer.array;
  if (from.framing)
    text += fmt::format("frames of {}, {} apart, ", from.framing->frames.length, from.framing->frames.hop);
  if (sweep.reader.pairing && !sweep.transforms(*sweep.reader.pairing)) text += "in pairs, ";
  if (from.sum) text += fmt::format("sums of {}, ", from.sum->count);
  text += factors.empty() ? "copy" : fmt::format("{}", fmt::join(factors, " x "));
  if (sweep.transposed) text += " backwards";
  if (sweep.product) text += ", product and back";
  if (to.detection) text += to.detection->magnitude ? ", magnitude" : ", power";
  if (to.carry && to.carry->shift == 0) text += fmt::format(", summed over {} frames", to.carry->first_turn + 1);
  if (to.carry && to.carry->shift != 0) text += ", overlap-add";
  text += fmt::format("; {} columns", product(sweep.tiling.columns));
  text += sweep.tiling.lane_dim ? " in vectors" : fmt::format(", {} work-items", sweep.tiling.threads);
  if (sweep.tiling.copy_in) text += ", staged in";
  if (sweep.tiling.copy_out) text += ", staged out";
  return text;
}

std::string describe(const Schedule& schedule, Count batch) {
  std::string text;
  for (std::size_t i = 0; i < schedule.launch_count(); ++i) {
    std::vector<std::string> sweeps;
    for (const Pass& pass : schedule.launch(i))
      for (const Sweep& sweep : pass.sweeps) sweeps.push_back(describe(sweep));
    text += fmt::format("pass {}: {}\n", i + 1, fmt::join(sweeps, "\n   then "));
  }
  if (schedule.is_joined()) text += fmt::format("joined in one launch, {} batch items apart\n", schedule.recipe.lag);
  if (schedule.recipe.lanes > 1) text += fmt::format("vectors: {} lanes\n", schedule.recipe.lanes);
  if (batch > schedule.chunk_items) text += fmt::format("run on {} batch items at a time\n", schedule.chunk_items);
  return text + fmt::format("scratch: {} bytes\n", schedule.scratch_bytes(batch));
}

}  // namespace clfft::fft
