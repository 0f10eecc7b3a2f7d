#include "fft/planner/forms.hpp"

#include <algorithm>
#include <bit>

#include "fft/planner/framing.hpp"
#include "fft/planner/planner.hpp"
#include "fft/planner/workload.hpp"

namespace clfft::fft {
namespace {

constexpr Count least_period = 256;
constexpr Count aligned_hop = 32;  // elements, so that all frames lie alike in the cache's lines

// Overlap-save: a long signal is convolved with a short filter by circular convolutions of its frames. With a filter of
// K elements, K - 1 results of a frame have wrapped around: the first of a convolution, and the last of a correlation.
// The frames overlap by at least that many, and the output takes the other results of each.
Problem with_period(Problem problem, Count period) {
  Axis& axis = problem.axes[0];
  const Window in = axis.in.window, out = axis.out.window;
  const Count overlap = round_up(axis.filter_length - 1, aligned_hop), hop = period - overlap;
  const Count spoiled = problem.correlate ? 0 : overlap, count = ceil_div(out.count, hop);

  Frames& read = problem.in.frames.emplace();
  read.length = period;
  read.start = out.first - in.first - spoiled;
  if (in.count == axis.length) {  // circular
    read.ends = Ends::wrapped;
    read.margin = overlap;
  }
  Frames& written = problem.out.frames.emplace();
  written.length = hop;
  written.first = spoiled;
  read.hop = written.hop = hop;
  read.count = written.count = count;

  axis.length = period;
  axis.in.window.first = axis.out.window.first = 0;
  problem.batch_axes.insert(problem.batch_axes.begin(), Axis{count, {}, {}});
  return problem;
}

// With two real frames x and y as the parts of z = x + i y,
//
//   |X[k]|^2 + |Y[k]|^2 = (|Z[k]|^2 + |Z[N - k]|^2) / 2.
//
// So a sum of powers needs only a complex transform for each pair, with no untangling, and one fold at the very end.
// That takes a pass of its own, unless the sum has several runs anyway.
std::vector<Problem> in_pairs(Problem problem, const runtime::DeviceInfo& device) {
  Axis& frames = problem.batch_axes.front();
  if (problem.kind != Kind::real_forward || !sums_frames(problem) || problem.out.power.value().magnitude ||
      frames.length <= problem.run_length)
    return {};
  problem.kind = Kind::complex;
  problem.paired_frames = std::exchange(frames.length, ceil_div(frames.length, 2));
  problem.run_length = run_length_on(device, problem);
  return {problem};
}

}  // namespace

// A period of twice the filter wastes half of the work, and one of 32 times wastes too little to go on.
std::vector<Problem> in_blocks(const Problem& problem) {
  if (problem.kind != Kind::convolution || problem.axes.size() != 1) return {};
  const Axis& axis = problem.axes[0];
  const auto overlap = static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(axis.filter_length - 1)));
  const Count shortest = std::max(2 * overlap, least_period);
  std::vector<Problem> problems;
  for (Count period = shortest; period <= 16 * shortest && 4 * period <= axis.in.window.count; period *= 2)
    problems.push_back(with_period(problem, period));
  return problems;
}

Problem cheapest_form(const Problem& problem, const runtime::DeviceInfo& device) {
  std::vector<Problem> forms = problem.kind == Kind::convolution ? in_blocks(problem) : in_pairs(problem, device);
  if (forms.empty()) return problem;
  // One transform of the whole signal takes long to plan, and cannot win against many blocks.
  constexpr Count many_blocks = 64;
  if (problem.kind != Kind::convolution || forms.back().batch_axes.front().length < many_blocks)
    forms.push_back(problem);
  const Count items = typical_items(problem, device);
  std::vector<double> costs(forms.size());
  std::ranges::transform(forms, costs.begin(),
                         [&](const Problem& form) { return options(form, device, items).front().cost; });
  return forms[std::ranges::min_element(costs) - costs.begin()];
}

}  // namespace clfft::fft
