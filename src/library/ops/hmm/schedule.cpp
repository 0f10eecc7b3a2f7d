#include "ops/hmm/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/sizes.hpp"

namespace clfft::ops::hmm {

Team::Team(const Problem& problem, const DeviceInfo& device) {
  const Count bytes = scalar_bytes(problem.precision);
  if (device.is_cpu)
    width = std::clamp<Count>(std::min(device.vector_bytes / bytes, ceil_power_of_two(problem.states)), 4, 16);
  const Count vectors = ceil_div(problem.states, width);
  const Count most_lanes = std::min<Count>(256, device.max_group_size);
  const auto shared_bytes = [&](Count team_lanes) { return 2 * (round_up(vectors, team_lanes) + 1) * width * bytes; };
  if (!device.is_cpu && shared_bytes(even_part(vectors, most_lanes)) <= device.local_bytes)
    lanes = even_part(vectors, most_lanes);
  chunks = ceil_div(vectors, lanes);
  padded = lanes * chunks * width;
  if (!device.is_cpu) in_group = std::max<Count>(1, std::min<Count>(64, most_lanes) / lanes);
  if (lanes > 1) in_group = std::min(in_group, device.local_bytes / shared_bytes(lanes));
  on_device = device.compute_units * (device.is_cpu ? 1 : 512 / lanes);
  pair_rows = std::max<Count>(256, 4 * padded);
}

// A batch ends once it is too large for the caches and has work for the whole device, or where memory would run out.
Schedule::Schedule(const Problem& problem, const Team& team, const DeviceInfo& device) {
  const Pattern& sequences = problem.sequences;
  const Count vector_bytes = team.padded * scalar_bytes(problem.precision);
  const Count row_bytes = 4 * vector_bytes, sequence_bytes = 6 * vector_bytes;
  const Count room = std::min({Count{2} << 30, device.memory_bytes / 8, device.max_buffer_bytes / 2});
  const auto bytes_of = [&](Count first, Count end) {
    return (sequences.start(end) - sequences.start(first)) * row_bytes + (end - first) * sequence_bytes;
  };
  const Count share = even_part(bytes_of(0, sequences.rows()), room), cached = device.compute_units << 23;

  for (Count first = 0, end = 1; end <= sequences.rows(); ++end) {
    const Count bytes = bytes_of(first, end);
    const bool is_enough = bytes >= share || (bytes >= cached && end - first >= 8 * team.on_device);
    if (end < sequences.rows() && !is_enough && bytes_of(first, end + 1) <= room) continue;
    cut(problem, team, {first, end - first});
    if (problem.task == CLFFT_HMM_TRAIN) sort_by_symbol(problem, {first, end - first});
    first = end;
  }
}

// Whole sequences take two sweeps, of the longest one's time. Pieces fill the device, but take a sweep more from each
// state, and a matrix each.
void Schedule::cut(const Problem& problem, const Team& team, Span sequences) {
  const Pattern& all = problem.sequences;
  const Count end = sequences.first + sequences.count;
  const Count rows = all.start(end) - all.start(sequences.first), team_rows = ceil_div(rows, team.on_device);
  Count longest = 0;
  for (Count sequence = sequences.first; sequence < end; ++sequence) longest = std::max(longest, all.length(sequence));
  const Count short_length = std::max({Count{64}, 4 * problem.states, team_rows});
  const bool pays = (problem.states + 2) * team_rows + 3 * short_length < 2 * longest;
  const Count length = pays && 4 * sequences.count * problem.states <= rows ? short_length : longest;

  Batch& batch = batches.emplace_back();
  batch.rows = {all.start(sequences.first), rows};
  batch.longest = std::min(length, longest);
  batch.most_pieces = ceil_div(longest, length);
  batch.pieces.first = std::ssize(pieces);
  const auto narrow = [](Count value) { return static_cast<std::int32_t>(value); };
  for (Count sequence = sequences.first; sequence < end; ++sequence) {
    const Count whole = all.length(sequence), count = ceil_div(whole, length);
    for (Count index = 0; index < count; ++index)
      pieces.push_back({narrow(all.start(sequence) + index * length), narrow(std::min(length, whole - index * length)),
                        narrow(index), narrow(count), narrow(sequence)});
  }
  batch.pieces.count = std::ssize(pieces) - batch.pieces.first;
}

void Schedule::sort_by_symbol(const Problem& problem, Span sequences) {
  Batch& batch = batches.back();
  const auto observations = std::span(problem.sequences.indices).subspan(batch.rows.first, batch.rows.count);
  const auto narrow = [](Count value) { return static_cast<std::uint32_t>(value); };
  std::vector<Count> starts(problem.symbols + 2);
  starts[0] = std::ssize(order);
  for (const std::uint32_t symbol : observations) ++starts[symbol + 1];
  starts.back() = sequences.count;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  order.resize(starts.back());
  std::vector<Count> next = starts;
  for (Count row = 0; row < batch.rows.count; ++row) order[next[observations[row]]++] = narrow(row);
  for (Count i = 0; i < sequences.count; ++i)
    order[starts[problem.symbols] + i] = narrow(problem.sequences.start(sequences.first + i) - batch.rows.first);

  // Neither of the two sums is long then, for its time or for its rounding.
  const Count length = std::max<Count>(64, std::llround(std::sqrt(batch.rows.count) / 4));
  batch.segments.first = std::ssize(segments);
  batch.symbols.first = std::ssize(symbols);
  for (Count symbol = 0; symbol <= problem.symbols; ++symbol) {
    const Count first = batch.segments.count, end = starts[symbol + 1];
    for (Count begin = starts[symbol]; begin < end; begin += length)
      segments.push_back({narrow(begin), narrow(std::min(begin + length, end)), narrow(batch.segments.count++)});
    if (batch.segments.count > first) symbols.push_back({narrow(first), narrow(batch.segments.count), narrow(symbol)});
  }
  batch.symbols.count = std::ssize(symbols) - batch.symbols.first;
  // Segments that run at the same time then read the same part of memory.
  std::ranges::sort(std::span(segments).subspan(batch.segments.first), {},
                    [&](const Sum& sum) { return std::pair(order[sum.begin], sum.target); });
}

}  // namespace clfft::ops::hmm
