// Reduces the convolution of a long signal with a short filter to circular ones of its frames, by overlap-save. With a
// filter of K elements, K - 1 results of a frame have wrapped around: the first of a convolution, and the last of a
// correlation. The frames overlap by at least that many, and the output takes the other results of each.
#include "fft/planner/blocks.hpp"

#include <algorithm>
#include <bit>

namespace clfft::fft {
namespace {

constexpr Count least_period = 256;
constexpr Count aligned_hop = 32;  // elements, so that all frames lie alike in the cache's lines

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

}  // namespace clfft::fft
