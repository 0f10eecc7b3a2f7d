// Reduces a problem to lists of factors, one list for each sweep. Decomposer cuts the axes into segments, and Splitter
// cuts a segment into sweeps. Both only propose: they see the sizes of tiles and nothing else, so they keep several
// rivals for the cost models to choose from.
#include "fft/planner/decompose.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "fft/planner/trigonometric.hpp"

namespace clfft::fft {
namespace {

// The sweeps that finish a segment, from some point on.
struct Draft {
  std::vector<std::vector<Factor>> sweeps;
  double cost = 0;  // in sweeps of a smooth length whose tile is small
  std::size_t factor_count = 0;
};

// Axes that one segment transforms, with the lengths that their factors multiply to.
struct AxisRun {
  std::vector<Factor> axes;
  bool real = false;        // the first axis is real
  bool contiguous = false;  // the first axis is the fastest in memory, so whole rows of it need no columns
  bool fused = false;
  bool bluestein = false;  // the one axis has the length of a period, and must be split
};

// Finds the best few drafts by dynamic programming. Let D(a, m) be the drafts for what is left of axis a, a factor m of
// its length, and for all later axes. A sweep begins with a divisor of m. If that is all of m, the sweep may go on
// through whole axes, and may end with a divisor of one more. So, with (a', m') for what a sweep S leaves,
//
//   D(a, m) = the best few of { S followed by a draft of D(a', m') : S begins at (a, m) and its tile fits }.
//
// For 256 x 256 x 256 and tiles of 8192 places, S = 256 x 32 leaves (1, 8), where S = 8 x 256 finishes.
class Splitter {
 public:
  Splitter(AxisRun run, const Mapping& mapping) : run_(std::move(run)), mapping_(mapping) {
    Count block_bytes = run_.fused ? 2 * mapping.scalar_bytes : 0;
    for (const Factor& axis : run_.axes) block_bytes *= axis.length;
    if (run_.real) block_bytes = block_bytes * 5 / 8;  // a first factor n keeps n / 2 + 1 bins; this takes n = 8
    capacity_ = (mapping.device.local_bytes - block_bytes) / mapping.element_bytes;
  }

  std::vector<Draft> drafts() { return capacity_ < 0 ? std::vector<Draft>() : from(0, run_.axes.front().length); }

 private:
  // How many drafts a state keeps: of those with the fewest sweeps, and of those with one more. All sweeps of a fused
  // segment are one pass, and their factors become the lanes of vectors, about which this cost knows nothing.
  using Quotas = std::array<int, 2>;
  static constexpr Quotas usual_quotas{6, 3}, settled_quotas{6, 0}, fused_quotas{24, 0};
  static constexpr double settled_cost = 1.1;  // one sweep this cheap will not be beaten by two
  static constexpr Count row_bytes = 64;       // the least that a GPU should read in a row

  // What factors ask of a tile.
  struct Demand {
    Count places;
    double effort;  // arithmetic, as a multiple of a smooth length's: 2 for Rader, 4 for Bluestein
  };

  [[nodiscard]] Demand demand(Count length, bool real) const {
    const Count points = complex_points(length, real), spare = points != length ? 1 : 0;
    if (mapping_.is_direct(points)) return {points + spare, 1};
    if (mapping_.suits_rader(points)) return {points + spare, 2};
    return {smooth_numbers_from(2 * points - 1).front() + spare, 4};
  }

  // Four fifths of a cheap sweep are traffic and one fifth is arithmetic. A tile that fills local memory adds a half,
  // since fewer work-groups then run at once.
  [[nodiscard]] double sweep_cost(Count places, double effort, bool needs_columns) const {
    const Count columns = needs_columns && !mapping_.is_cpu ? row_bytes / mapping_.element_bytes : 1;
    const double share = static_cast<double>(places * columns) / static_cast<double>(std::max<Count>(capacity_, 1));
    return 0.8 + 0.2 * effort + 0.3 * share + 0.2 * share * share;
  }

  // D(index, left), computed once.
  const std::vector<Draft>& from(std::size_t index, Count left) {
    const auto [entry, is_new] = known_.try_emplace({index, left});
    if (is_new) {
      extend(entry->second, {}, {1, 1}, index, left);
      prune(entry->second, run_.axes.size() - index);
    }
    return entry->second;
  }

  // A sweep of one butterfly needs no tile, so every device has some plan.
  [[nodiscard]] bool is_one_butterfly(Count length, Demand own) const {
    return own.effort == 1 && own.places == length &&
           (length <= largest_radix_ || largest_prime_factor(length) == length);
  }

  // Lengthens the sweep S by each divisor of `left` that fits.
  void extend(std::vector<Draft>& drafts, const std::vector<Factor>& sweep, Demand so_far, std::size_t index,
              Count left) {
    const Factor& axis = run_.axes[index];
    const bool untouched = left == axis.length, real = run_.real && index == 0 && untouched;
    for (const Count length : divisors(left)) {
      if (length > 2 * std::max(capacity_, mapping_.largest_prime)) break;  // even reals, two to a place, cannot fit
      if ((length == 1 && left > 1) || (run_.bluestein && length == axis.length)) continue;
      const Demand own = demand(length, real);
      if (!sweep.empty() && (own.effort > 1 || so_far.effort > 1)) continue;  // Rader and Bluestein keep to themselves
      const Demand total{so_far.places * own.places, own.effort};
      const bool in_registers = sweep.empty() && is_one_butterfly(length, own);
      if (total.places > capacity_ && !in_registers) continue;

      std::vector<Factor> longer = sweep;
      longer.push_back({axis.axis, length});
      const bool holds_rows = run_.contiguous && longer.front() == run_.axes.front();
      const double cost = sweep_cost(in_registers ? 0 : total.places, total.effort, !holds_rows);
      if (length < left) {
        prepend(drafts, longer, cost, from(index, left / length));
      } else if (const std::size_t next = index + 1; next < run_.axes.size()) {
        prepend(drafts, longer, cost, from(next, run_.axes[next].length));
        extend(drafts, longer, total, next, run_.axes[next].length);
      } else if (!run_.fused || longer.front() != run_.axes.front()) {  // one sweep has nothing to be fused with
        drafts.push_back({{longer}, cost, longer.size()});
      }
    }
  }

  // Adds to `drafts` the sweep followed by each of `rests`.
  static void prepend(std::vector<Draft>& drafts, const std::vector<Factor>& sweep, double cost,
                      const std::vector<Draft>& rests) {
    for (const Draft& rest : rests) {
      drafts.push_back({rest.sweeps, rest.cost + cost, rest.factor_count + sweep.size()});
      drafts.back().sweeps.insert(drafts.back().sweeps.begin(), sweep);
    }
  }

  // Keeps the cheapest drafts within each quota. The best that splits none of the axes stays too, because it alone
  // needs no scratch in place.
  void prune(std::vector<Draft>& drafts, std::size_t axes) const {
    if (drafts.empty()) return;
    std::ranges::stable_sort(drafts, {}, &Draft::cost);
    const std::size_t fewest =
        std::ranges::min(drafts, {}, [](const Draft& d) { return d.sweeps.size(); }).sweeps.size();
    Quotas quotas = fewest == 1 && drafts.front().cost < settled_cost ? settled_quotas : usual_quotas;
    if (run_.fused) quotas = fused_quotas;
    std::vector<Draft> kept;
    const auto unsplit = std::ranges::find(drafts, axes, &Draft::factor_count);
    for (auto draft = drafts.begin(); draft != drafts.end(); ++draft) {
      const std::size_t extra = draft->sweeps.size() - fewest;
      if ((extra < quotas.size() && quotas[extra]-- > 0) || draft == unsplit) kept.push_back(std::move(*draft));
    }
    drafts = std::move(kept);
  }

  AxisRun run_;
  const Mapping& mapping_;
  Count largest_radix_ = mapping_.radix_caps().back();
  Count capacity_;  // the places that a tile may have, beside a fused segment's block
  std::map<std::pair<std::size_t, Count>, std::vector<Draft>> known_;
};

// The same kind of recurrence over segments: a decomposition from axis a on is a segment that begins at a, followed by
// a decomposition from the axis after that segment's last.
struct Decomposer {
  const Problem& problem;
  const Mapping& mapping;
  std::map<std::size_t, std::vector<Decomposition>> known{};

  // Of the axes from `first` on. Not every pair is kept: only each first segment with the best rest, and the best first
  // segment with a few rests.
  const std::vector<Decomposition>& from(std::size_t first) {
    const auto [entry, is_new] = known.try_emplace(first);
    std::vector<Decomposition>& found = entry->second;
    if (!is_new) return found;
    if (first == problem.axes.size()) return found = {{}};
    for (const std::vector<Segment>& rivals : opening_segments(first)) {
      const std::vector<Decomposition>& rests = from(rivals.front().sweeps.back().back().axis + 1);
      for (std::size_t i = 0; i < rivals.size(); ++i)
        for (std::size_t j = 0; j < (i == 0 ? std::min(rests.size(), most_rests) : 1); ++j)
          found.emplace_back(rests.at(j)).insert(found.back().begin(), rivals[i]);
    }
    return found;
  }

  static constexpr std::size_t most_rests = 8;
  static constexpr std::size_t most_periods = 2;  // of Bluestein's, besides the power of two
  static constexpr std::size_t drafts_per_period = 4, fused_drafts_per_period = 12;
  static constexpr double traffic_per_point = 40;  // what the trips through memory cost, in arithmetic instructions

  [[nodiscard]] AxisRun axis_run(std::size_t first, std::size_t end, bool fused) const {
    const bool contiguous = problem.axes[first].in.stride == 1 && problem.axes[first].out.stride == 1;
    AxisRun run{{}, first == 0 && halves_first_axis(problem), contiguous, fused};
    for (std::size_t axis = first; axis < end; ++axis) run.axes.push_back({axis, fourier_length(problem, axis)});
    return run;
  }

  [[nodiscard]] std::vector<Segment> segments(const AxisRun& run, std::size_t most = SIZE_MAX) const {
    std::vector<Segment> result;
    for (Draft& draft : Splitter(run, mapping).drafts())
      if (result.size() < most) result.push_back({std::move(draft.sweeps), run.fused});
    return result;
  }

  // Bluestein's algorithm across several sweeps, on the periods with the least work.
  [[nodiscard]] std::vector<Segment> bluestein_segments(std::size_t axis, bool fused) const {
    AxisRun run = axis_run(axis, axis + 1, fused);
    run.real = false;
    run.bluestein = true;
    std::vector<Count> periods = smooth_numbers_from(2 * run.axes.front().length - 1);
    const Count power_of_two = periods.back();
    std::erase_if(periods, [](Count n) { return n % 16 != 0; });  // so that rows are aligned
    std::ranges::stable_sort(
        periods, {}, [](Count n) { return static_cast<double>(n) * (operations_per_point(n) + traffic_per_point); });
    periods.resize(std::min(periods.size(), most_periods));
    if (std::ranges::find(periods, power_of_two) == periods.end()) periods.push_back(power_of_two);
    std::vector<Segment> result;
    for (const Count period : periods) {
      run.axes.front().length = period;
      std::ranges::move(segments(run, fused ? fused_drafts_per_period : drafts_per_period), std::back_inserter(result));
    }
    return result;
  }

  // An odd number of reals cannot be taken in pairs. But if the axis is split within its sweep, the first factor drops
  // half of the frequencies, and the second has half the work. These are the best of `lists` with their axis so split.
  [[nodiscard]] std::vector<Segment> odd_real_segments(const std::vector<std::vector<Segment>>& lists) const {
    const Count length = problem.axes[0].length;
    if (!halves_first_axis(problem) || length % 2 == 0 || !mapping.is_direct(length) || lists[0].empty()) return {};
    const Segment& whole = lists[0][0];
    if (whole.sweeps.size() > 1 || whole.sweeps[0].size() > 1) return {};
    std::vector<Segment> result;
    for (const Count factor : divisors(length))
      if (factor > 1 && factor < length) result.push_back({{{{0, factor}, {0, length / factor}}}});
    return result;
  }

  // Lists of rival segments that begin at an axis; those of one list cover the same axes. Each axis of a DCT or DST
  // ends in a real part, so it has a segment of its own.
  [[nodiscard]] std::vector<std::vector<Segment>> opening_segments(std::size_t first) const {
    const std::size_t last_end = problem.kind == Kind::trigonometric ? first + 1 : problem.axes.size();
    const auto has_large_prime = [&](std::size_t axis) { return !mapping.is_direct(fourier_length(problem, axis)); };
    std::vector<std::vector<Segment>> lists;
    // Unfused sweeps gain nothing from ending a segment, except to make way for one of Bluestein's.
    for (std::size_t end = last_end; end > first; --end)
      if (end == last_end || has_large_prime(end)) lists.push_back(segments(axis_run(first, end, false)));
    if (first == 0 && !mapping.is_cpu) lists.push_back(odd_real_segments(lists));
    // Only a CPU fuses sweeps, and only from the axis that is contiguous in memory.
    const bool fusing = mapping.is_cpu && problem.axes[first].in.stride <= 1;
    for (std::size_t end = last_end; fusing && end > first; --end)
      lists.push_back(segments(axis_run(first, end, true)));
    if (has_large_prime(first)) {
      lists.push_back(bluestein_segments(first, false));
      if (fusing) lists.push_back(bluestein_segments(first, true));
    }
    std::erase_if(lists, [](const std::vector<Segment>& list) { return list.empty(); });
    return lists;
  }
};

}  // namespace

std::vector<Decomposition> decompositions(const Problem& problem, const Mapping& mapping) {
  return Decomposer{problem, mapping}.from(0);
}

}  // namespace clfft::fft
