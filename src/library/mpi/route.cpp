#include "mpi/route.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace clfft::mpi {
namespace {

// Chunks are small, so that sending starts early and a CPU's copies meet in its cache; but not so small that the fixed
// costs of a message or a launch would count.
constexpr Count least_chunk_bytes = Count{2} << 20;
constexpr Count least_message_bytes = Count{256} << 10;
constexpr Count most_chunks = 256;

constexpr Count scratch_alignment = 256;

// A distribution that the array passes through, and the axes that are transformed there.
struct Station {
  Distribution distribution;
  std::vector<std::size_t> axes;
};

// Each axis is whole in turn. Where the grid is one rank wide, that takes no exchange: so pencils become slabs.
std::vector<Station> stations_of(const Problem& problem) {
  std::vector<Station> stations;
  for (std::size_t axis = 0; axis < problem.axis_count; ++axis) {
    const Distribution distribution = problem.with_whole(axis);
    if (stations.empty() || stations.back().distribution != distribution) stations.push_back({distribution, {}});
    stations.back().axes.push_back(axis);
  }
  // The way home is one exchange, however many led away. A lone rank takes it only to transpose in place.
  const bool natural = problem.order == CLFFT_MPI_NATURAL;
  if (problem.ranks > 1 ? natural : !natural && problem.in_place) stations.push_back({problem.with_whole(0), {}});
  if (problem.is_real(CLFFT_OUTPUT) || problem.is_transposed(CLFFT_INPUT)) std::ranges::reverse(stations);
  return stations;
}

// With the axis that is about to be cut as the slowest, what goes to each rank is one run of the send buffer.
Order order_for_sending(const Station& from, const Distribution& to) {
  return with_slowest(*std::ranges::max_element(from.axes, {}, [&](std::size_t axis) { return to.cuts[axis].parts; }));
}

// The slowest of the target's axes along which the transform is repeated, so that what is copied has long rows.
std::size_t chunk_axis_of(const Problem& problem, const Step& step) {
  std::size_t chosen = 0;
  for (const std::size_t axis : step.target.order)
    if (axis < problem.axis_count && std::ranges::count(step.axes, axis) == 0) chosen = axis;
  return chosen;
}

Count thickness_of(const Problem& problem, const Step& step, const Distribution& from, const Distribution& to) {
  const Box largest = from.box_of(0);
  const Count length = largest.count[step.chunk_axis];
  if (step.axes.size() == problem.axis_count) return length;
  const Count messages = largest.volume() / intersection(largest, to.box_of(0)).volume();
  const Count bytes =
      problem.chunk_bytes > 0 ? problem.chunk_bytes : std::max(least_chunk_bytes, messages * least_message_bytes);
  const Count slice_bytes = largest.volume() / length * problem.complex_bytes();
  return std::clamp(bytes / slice_bytes, blocks_in(length, most_chunks), length);
}

std::vector<int> others_that_meet(const Box& box, const Distribution& distribution, int rank, int ranks) {
  std::vector<int> others;
  for (int other = 0; other < ranks; ++other)
    if (other != rank && !intersection(box, distribution.box_of(other)).empty()) others.push_back(other);
  return others;
}

void add_chunks(Step& step, const Problem& problem, const Distribution& from, const Distribution& to, int rank) {
  step.chunk_axis = chunk_axis_of(problem, step);
  const Count thickness = thickness_of(problem, step, from, to);
  const auto chunk_of = [&](int owner, Count index) {
    return from.box_of(owner).block(step.chunk_axis, thickness, index);
  };
  const auto append = [&](std::vector<Array>& messages, const Box& chunk, int receiver) {
    messages.push_back(Array::packed(intersection(chunk, to.box_of(receiver)), step.target.order,
                                     problem.complex_bytes(), total_bytes(messages)));
  };
  step.receivers = others_that_meet(from.box_of(rank), to, rank, problem.ranks);
  step.senders = others_that_meet(to.box_of(rank), from, rank, problem.ranks);
  step.longest_message = intersection(chunk_of(0, 0), to.box_of(0)).volume() * problem.complex_bytes();
  for (Count index = 0; !chunk_of(0, index).empty(); ++index) {
    Chunk& chunk = step.chunks.emplace_back();
    chunk.box = chunk_of(rank, index);
    chunk.kept = intersection(chunk.box, to.box_of(rank));
    for (const int receiver : step.receivers) append(chunk.sent, chunk.box, receiver);
    for (const int sender : step.senders) append(chunk.received, chunk_of(sender, index), rank);
  }
}

// Steps write to the two halves of the scratch buffer in turn.
Count share_out_scratch(std::vector<Step>& steps) {
  std::array<Count, 2> halves{};
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) halves[i % 2] = std::max(halves[i % 2], steps[i].target.bytes());
  if (halves[1] > 0) halves[0] = blocks_in(halves[0], scratch_alignment) * scratch_alignment;
  for (std::size_t i = 1; i + 1 < steps.size(); i += 2) steps[i].target.offset = steps[i + 1].source.offset = halves[0];
  return halves[0] + halves[1];
}

}  // namespace

Array Step::result_of(const Chunk& chunk) const {
  if (!exchanges) return target;
  if (!transforms()) return source;
  // One baked plan serves all chunks, so a thinner last one keeps the strides of the first.
  Array packed = Array::packed(chunks.front().box, target.order, target.element_bytes);
  packed.box = chunk.box;
  return packed;
}

Route route_of(const Problem& problem, int rank) {
  const std::vector<Station> stations = stations_of(problem);
  const std::size_t count = stations.size() - (stations.back().axes.empty() ? 1 : 0);
  Route route;
  Array source = problem.array_of(CLFFT_INPUT, rank);
  for (std::size_t i = 0; i < count; ++i) {
    const Station& here = stations[i];
    Step& step = route.steps.emplace_back();
    step.axes = here.axes;
    step.exchanges = i + 1 < stations.size();
    step.source_home = i == 0 ? Home::input : Home::scratch;
    step.source = source;
    const Distribution& next = stations[step.exchanges ? i + 1 : i].distribution;
    if (i + 1 < count) {
      const Order order = step.transforms() ? order_for_sending(here, next) : source.order;
      step.target_home = Home::scratch;
      step.target = source = Array::packed(next.box_of(rank), order, problem.complex_bytes());
    } else {
      step.target = problem.array_of(CLFFT_OUTPUT, rank);
    }
    add_chunks(step, problem, here.distribution, next, rank);
  }
  route.scratch_bytes = share_out_scratch(route.steps);
  return route;
}

Count total_bytes(const std::vector<Array>& messages) {
  return messages.empty() ? 0 : messages.back().offset + messages.back().bytes();
}

std::string describe(const Route& route) {
  std::string text;
  for (const Step& step : route.steps) {
    std::string names;
    for (const std::size_t axis : step.axes) names += "XYZ"[axis];
    text += fmt::format("{} of {} in {} chunks", step.transforms() ? "transform " + names : "no transform",
                        fmt::join(step.source.box.count, "x"), step.chunks.size());
    Count sent = 0;
    for (const Chunk& chunk : step.chunks) sent += total_bytes(chunk.sent);
    text += step.exchanges ? fmt::format(", send {} bytes to {} ranks\n", sent, step.receivers.size()) : "\n";
  }
  return text;
}

}  // namespace clfft::mpi
