#include "fft/quick/tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace clfft::fft::quick {
namespace {

// Powers of two come first, and in steps of about equal size. The last step has neighbouring elements, where an odd
// radix keeps work-items in different banks.
std::vector<Count> radices_of(Count period) {
  std::vector<Count> list;
  int bits = std::countr_zero(static_cast<std::uint64_t>(period));
  Count odd = period >> bits;
  for (int steps = (bits + 3) / 4; steps > 0; bits -= bits / steps, --steps) list.push_back(Count{1} << bits / steps);
  for (const Count radix : {13, 11, 9, 7, 5, 3})
    for (; odd % radix == 0; odd /= radix) list.push_back(radix);
  return list;
}

// Each step leaves its digit of the frequency, the lowest first, in the highest digit of the place that is still free.
std::vector<std::int32_t> places_of(Count period) {
  std::vector<std::int32_t> places{0};
  Count distance = period;
  for (const Count radix : radices_of(period)) {
    distance /= radix;
    const Count known = std::ssize(places);
    for (Count k = known; k < known * radix; ++k)
      places.push_back(static_cast<std::int32_t>(places[k - known] + distance));
  }
  return places;
}

Count offset_of(Constants& constants, const Table& table) { return constants.place(table, true).real / 2; }

RootTables root_tables(Constants& constants, Count order) {
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(order))) / 2;
  const Table coarse = tabulated(fmt::format("coarse roots {} {}", order, bits), (order >> bits) + 1, order,
                                 [=](const Roots& w, Count i) { return w(i << bits); });
  const Table fine = tabulated(fmt::format("fine roots less 1 {} {}", order, bits), Count{1} << bits, order,
                               [](const Roots& w, Count i) { return w(i) - Exact{1}; });
  return {offset_of(constants, coarse), offset_of(constants, fine), bits};
}

void write_instructions(Task& task, const Sweep& sweep, Constants& constants) {
  const Count length = sweep.length, period = period_of(length);
  std::vector<Instruction> list;
  Count distance = period;
  for (const Count radix : radices_of(period)) {
    distance /= radix;
    list.push_back({Instruction::split, radix, distance,
                    offset_of(constants, twiddle_table(radix * distance, 1, distance, radix))});
  }
  if (period != length) {
    std::vector<Instruction> joins(list.rbegin(), list.rend());
    for (Instruction& step : joins) step.code = Instruction::join;
    const Instruction chirp{Instruction::multiply, 0, length, offset_of(constants, chirp_table(length, length))};
    list.insert(list.begin(), chirp);
    list.push_back(
        {Instruction::multiply_scrambled, 0, period, offset_of(constants, bluestein_diagonal(length, period))});
    list.insert(list.end(), joins.begin(), joins.end());
    list.push_back(chirp);
  }
  if (sweep.rest > 1) {
    list.push_back({.code = Instruction::twiddle});
    task.roots = root_tables(constants, length * sweep.rest);
  }
  for (const Instruction& instruction : list) task.instructions.at(task.instruction_count++) = instruction;
  task.length = length;
  task.span = period;
  task.places = constants.place(places_of(period));
  task.is_scrambled = period == length ? 1 : 0;
}

void write_runs(Task& task, const Move& move) {
  for (Run run : move.runs) {
    for (Count* index : {&run.source, &run.source_step, &run.mirror}) *index *= task.source.stride;
    for (Count* index : {&run.target, &run.target_step}) *index *= task.target.stride;
    task.runs.at(task.run_count++) = run;
  }
  task.length = move.runs.back().end;
  task.tangle = move.tangle;
  task.has_factors = move.factors || move.by_spectrum ? 1 : 0;
}

void write_gathering(Task& task, const Gather& gather, Constants& constants) {
  task.gathering = gather.how;
  if (gather.window) task.gathering.window = constants.place(gather.window);
  if (gather.corrections) task.gathering.corrections = constants.place(gather.corrections);
  if (gather.floor) task.gathering.floor = constants.place(gather.floor);
}

Stored as_pairs(Stored reals, std::size_t axis) {
  reals.im = reals.from(axis, 1).re;
  reals.strides[axis] *= 2;
  reals.is_real = false;
  return reals;
}

TaskSide side_of(const Stored& array, std::size_t axis) {
  return {
      .stride = array.strides[axis], .is_real = array.is_real ? 1 : 0, .storage = static_cast<Count>(array.storage)};
}

// Columns are numbered in the order of the source's memory.
void write_dimensions(Task& task, std::vector<Dimension> dimensions) {
  std::erase_if(dimensions, [](const Dimension& dimension) { return dimension.count == 1; });
  std::ranges::stable_sort(dimensions, {}, &Dimension::source);
  for (const Dimension& dimension : dimensions) task.dimensions.at(task.dimension_count++) = dimension;
  task.source.by_rows = dimensions.empty() || task.source.stride < dimensions.front().source ? 1 : 0;
  task.target.by_rows = dimensions.empty() || task.target.stride < dimensions.front().target ? 1 : 0;
}

// Tiles are as large as they can be, unless there would be too few of them to occupy the device.
void size_tiles(Task& task, const Work& work, const Geometry& geometry, Count compute_units, Count columns) {
  constexpr Count fewest_points = 1024, most_moved = 4096, fewest_strided = 8;
  const Count share = std::max(fewest_points, columns * std::max(task.length, task.span) / (2 * compute_units));
  const bool by_rows = task.source.by_rows != 0 && task.target.by_rows != 0;
  if (std::holds_alternative<Gather>(work)) {
    // Each tile finds its frames' means anew, so a frame is cut into few.
    constexpr Count most_parts = 4;
    const Count points = std::max(geometry.threads, most_moved / task.gathering.terms / 4);
    task.span = std::min(task.length, std::max(points, task.gathering.removes_mean * task.length / most_parts));
    task.width = std::clamp<Count>(points / task.span, 1, geometry.most_columns);
  } else if (std::holds_alternative<Move>(work)) {
    const Count points = std::min(share, most_moved);
    const Count most_span = task.source.by_rows != 0 ? points : points / std::min(columns, geometry.most_columns);
    task.span = ceil_div(task.length, ceil_div(task.length, most_span));
    task.width = std::min(points / task.span, geometry.most_columns);
  } else if (geometry.lanes > 1) {
    task.width = geometry.lanes;
  } else {
    const Count wanted = std::max(share / task.span, by_rows ? 1 : fewest_strided);
    task.width = std::min({wanted, geometry.tile_cells / task.span, geometry.most_columns});
    if (!by_rows) task.width = static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(task.width)));
  }
}

}  // namespace

Stored Stored::from(std::size_t axis, Count count) const {
  const Count bytes = count * strides[axis] * scalar_bytes;
  return {re + bytes, im + bytes, strides, scalar_bytes, is_real, storage};
}

Count Errand::groups(Count items) const {
  return ceil_div(columns_of_item * items, task.width) * ceil_div(task.length, task.span);
}

Errand TaskWriter::errand(const Leg& leg, Stored source, Stored target, Count items) {
  const std::size_t rank = leg.origin.size();
  for (std::size_t axis = 0; axis < rank; ++axis) source = source.from(axis, leg.origin[axis]);
  if (leg.reads_pairs) source = as_pairs(source, leg.axis);
  if (leg.writes_pairs) target = as_pairs(target, leg.axis);
  Errand errand{{}, source, target};
  Task& task = errand.task;
  task.source = side_of(source, leg.axis);
  task.target = side_of(target, leg.axis);

  const Move* const move = std::get_if<Move>(&leg.work);
  const bool by_spectrum = move != nullptr && move->by_spectrum;
  std::vector<Dimension> dimensions;
  for (std::size_t axis = 0; axis < rank; ++axis)
    if (axis != leg.axis)
      dimensions.push_back({leg.target.counts[axis], source.strides[axis], target.strides[axis],
                            by_spectrum ? spectrum_strides[axis] : 0});
  dimensions.back().count = items == 1 ? 1 : 0;

  if (move != nullptr) {
    write_runs(task, *move);
    task.factor_stride = by_spectrum ? spectrum_strides[leg.axis] : 1;
    if (move->factors) errand.factor_offset = offset_of(constants, *move->factors);
    if (move->tangle != 0) task.roots = root_tables(constants, move->real_length);
  } else if (const Gather* const gather = std::get_if<Gather>(&leg.work)) {
    write_gathering(task, *gather, constants);
    task.length = leg.target.counts[0];
    if (gather->frame_axis > 0) {
      Dimension& frames = dimensions[gather->frame_axis - 1];
      task.gathering.frame_stride = frames.source;
      frames.source *= task.gathering.terms;
      frames.extra = 1;
    }
  } else {
    const auto& sweep = std::get<Sweep>(leg.work);
    const Count in = task.source.stride, out = task.target.stride;
    dimensions.push_back({sweep.done, in, out, 0});
    dimensions.push_back({sweep.rest, sweep.done * in, sweep.length * sweep.done * out, 1});
    task.source.stride = sweep.rest * sweep.done * in;
    task.target.stride = sweep.done * out;
    write_instructions(task, sweep, constants);
  }
  for (const Dimension& dimension : dimensions) errand.columns_of_item *= std::max<Count>(dimension.count, 1);
  write_dimensions(task, std::move(dimensions));
  size_tiles(task, leg.work, geometry, compute_units, errand.columns_of_item * items);
  return errand;
}

}  // namespace clfft::fft::quick
