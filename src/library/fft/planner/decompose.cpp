#include "fft/planner/decompose.hpp"

#include <algorithm>
#include <map>

#include "fft/planner/trigonometric.hpp"

namespace clfft::fft {
namespace {

struct Draft {
  std::vector<std::vector<Factor>> sweeps;
  double cost = 0;

  [[nodiscard]] std::size_t factor_count() const {
    std::size_t count = 0;
    for (const std::vector<Factor>& sweep : sweeps) count += sweep.size();
    return count;
  }
};

// Axes that one segment transforms, with the lengths that their factors multiply to.
struct AxisRun {
  std::vector<Factor> axes;
  bool real = false;        // the first axis
  bool contiguous = false;  // the first axis is the fastest in memory, so whole rows of it need no columns
  bool fused = false;
  bool bluestein = false;
};

// Finds the best few drafts by dynamic programming. A sweep takes what is left of one axis, then whole axes, then a
// leading factor of another; so a state is an axis and what is left of it.
class Splitter {
 public:
  Splitter(AxisRun run, const Mapping& mapping) : run_(std::move(run)), mapping_(mapping) {
    Count block_bytes = run_.fused ? 2 * mapping.scalar_bytes : 0;
    for (const Factor& axis : run_.axes) block_bytes *= axis.length;
    if (run_.real) block_bytes = block_bytes * 5 / 8;
    capacity_ = (mapping.local_bytes - block_bytes) / mapping.element_bytes;
  }

  std::vector<Draft> drafts() {
    if (capacity_ < 0) return {};
    return from(0, run_.axes.front().length);
  }

 private:
  // What a factor occupies in a tile, and its arithmetic relative to a smooth length's.
  struct Demand {
    Count places;
    double effort;
  };

  [[nodiscard]] Demand demand(Count length, bool real) const {
    const Count points = complex_points(length, real), spare = points != length ? 1 : 0;
    if (mapping_.is_direct(points)) return {points + spare, 1};
    if (largest_prime_factor(points) == points && mapping_.is_direct(points - 1)) return {points + spare, 2};
    return {smooth_numbers_from(2 * points - 1).front() + spare, 4};
  }

  [[nodiscard]] double sweep_cost(Count places, double effort, bool needs_columns) const {
    const Count columns = needs_columns && !mapping_.is_cpu ? 64 / mapping_.element_bytes : 1;
    const double share = static_cast<double>(places * columns) / static_cast<double>(std::max<Count>(capacity_, 1));
    return 0.8 + 0.2 * effort + 0.3 * share + 0.2 * share * share;
  }

  const std::vector<Draft>& from(std::size_t index, Count left) {
    const auto [entry, is_new] = known_.try_emplace({index, left});
    if (is_new) {
      extend(entry->second, {}, {1, 1}, index, left);
      prune(entry->second, run_.axes.size() - index);
    }
    return entry->second;
  }

  // Adds one more factor to a sweep, in every way, and either ends the sweep there or goes on to the next axis.
  void extend(std::vector<Draft>& drafts, const std::vector<Factor>& sweep, Demand so_far, std::size_t index,
              Count left) {
    const Factor& axis = run_.axes[index];
    const bool untouched = left == axis.length, real = run_.real && index == 0 && untouched;
    for (const Count length : divisors(left)) {
      if (length > 2 * std::max(capacity_, mapping_.largest_prime)) break;
      const bool whole = untouched && length == left;
      if ((length == 1 && left > 1) || (whole && run_.bluestein)) continue;
      const Demand own = demand(length, real);
      if (!sweep.empty() && (own.effort > 1 || so_far.effort > 1)) continue;  // Rader and Bluestein keep to themselves
      const Demand total{so_far.places * own.places, own.effort};
      const bool in_registers = sweep.empty() && own.effort == 1 && own.places == length &&
                                (length <= mapping_.radix_caps.back() || largest_prime_factor(length) == length);
      if (total.places > capacity_ && !in_registers) continue;

      std::vector<Factor> longer = sweep;
      longer.push_back({axis.axis, length});
      const bool holds_rows = run_.contiguous && longer.front() == run_.axes.front();
      const double cost = sweep_cost(in_registers ? 0 : total.places, total.effort, !holds_rows);
      go_on(drafts, {{longer}, cost}, total, index, left / length);
    }
  }

  // After a draft of one sweep, which leaves `left` of the axis at `index`.
  void go_on(std::vector<Draft>& drafts, const Draft& opening, Demand total, std::size_t index, Count left) {
    const std::vector<Factor>& sweep = opening.sweeps.front();
    const bool next_axis = left == 1;
    if (next_axis && index + 1 == run_.axes.size()) {
      if (!run_.fused || sweep.front() != run_.axes.front()) drafts.push_back(opening);
      return;
    }
    if (next_axis) left = run_.axes[++index].length;
    for (Draft draft : from(index, left)) {
      draft.sweeps.insert(draft.sweeps.begin(), sweep);
      draft.cost += opening.cost;
      drafts.push_back(std::move(draft));
    }
    if (next_axis) extend(drafts, sweep, total, index, left);
  }

  // Keeps a few with the fewest sweeps and a few with one more, since this rough cost cannot choose between those.
  // The best that splits none of the axes stays too, because it alone needs no scratch in place.
  void prune(std::vector<Draft>& drafts, std::size_t axes) const {
    if (drafts.empty()) return;
    const std::size_t fewest =
        std::ranges::min(drafts, {}, [](const Draft& d) { return d.sweeps.size(); }).sweeps.size();
    const bool is_settled = fewest == 1 && std::ranges::min(drafts, {}, &Draft::cost).cost < 1.1;
    std::array<int, 2> quota{run_.fused ? 24 : 6, is_settled || run_.fused ? 0 : 3};
    std::ranges::stable_sort(drafts, {}, &Draft::cost);
    std::vector<Draft> kept;
    const auto unsplit = std::ranges::find(drafts, axes, &Draft::factor_count);
    for (auto draft = drafts.begin(); draft != drafts.end(); ++draft) {
      const std::size_t extra = draft->sweeps.size() - fewest;
      if ((extra < quota.size() && quota[extra]-- > 0) || draft == unsplit) kept.push_back(std::move(*draft));
    }
    drafts = std::move(kept);
  }

  AxisRun run_;
  const Mapping& mapping_;
  Count capacity_;
  std::map<std::pair<std::size_t, Count>, std::vector<Draft>> known_;
};

class Decomposer {
 public:
  Decomposer(const Problem& problem, const Mapping& mapping) : problem_(problem), mapping_(mapping) {}

  // Of the axes from `first` on: every first segment with the best of the rest, and the reverse.
  const std::vector<Decomposition>& from(std::size_t first) {
    const auto [entry, is_new] = known_.try_emplace(first);
    std::vector<Decomposition>& found = entry->second;
    if (!is_new) return found;
    if (first == problem_.axes.size()) return found = {{}};
    for (const std::vector<Segment>& rivals : opening_segments(first)) {
      const std::vector<Decomposition>& rests = from(rivals.front().sweeps.back().back().axis + 1);
      for (std::size_t i = 0; i < rivals.size(); ++i)
        for (std::size_t j = 0; j < (i == 0 ? std::min(rests.size(), most_rests) : 1); ++j)
          found.emplace_back(rests.at(j)).insert(found.back().begin(), rivals[i]);
    }
    return found;
  }

 private:
  static constexpr std::size_t most_rests = 8;

  [[nodiscard]] AxisRun axis_run(std::size_t first, std::size_t end, bool fused) const {
    AxisRun result;
    for (std::size_t axis = first; axis < end; ++axis) result.axes.push_back({axis, fourier_length(problem_, axis)});
    result.real = first == 0 && halves_first_axis(problem_);
    result.contiguous = problem_.axes[first].in.stride == 1 && problem_.axes[first].out.stride == 1;
    result.fused = fused;
    return result;
  }

  [[nodiscard]] std::vector<Segment> segments(const AxisRun& run, std::size_t most = 100) const {
    std::vector<Segment> result;
    for (Draft& draft : Splitter(run, mapping_).drafts())
      if (result.size() < most) result.push_back({std::move(draft.sweeps), run.fused});
    return result;
  }

  // Bluestein's algorithm across several sweeps, on the periods with the least work.
  [[nodiscard]] std::vector<Segment> bluestein_segments(std::size_t axis, bool fused) const {
    AxisRun padded = axis_run(axis, axis + 1, fused);
    padded.real = false;
    padded.bluestein = true;
    std::vector<Count> periods = smooth_numbers_from(2 * padded.axes.front().length - 1);
    const Count power_of_two = periods.back();
    std::erase_if(periods, [](Count n) { return n % 16 != 0; });  // so that rows are aligned
    std::ranges::stable_sort(periods, {},
                             [](Count n) { return static_cast<double>(n) * (operations_per_point(n) + 40); });
    periods.resize(std::min<std::size_t>(periods.size(), 2));
    if (std::ranges::find(periods, power_of_two) == periods.end()) periods.push_back(power_of_two);
    std::vector<Segment> result;
    for (const Count period : periods) {
      padded.axes.front().length = period;
      std::ranges::move(segments(padded, fused ? 12 : 4), std::back_inserter(result));
    }
    return result;
  }

  // Lists of rival segments that begin at an axis; those of one list cover the same axes.
  [[nodiscard]] std::vector<std::vector<Segment>> opening_segments(std::size_t first) const {
    const std::size_t last_end = problem_.kind == Kind::trigonometric ? first + 1 : problem_.axes.size();
    const auto is_awkward = [&](std::size_t axis) { return !mapping_.is_direct(fourier_length(problem_, axis)); };
    std::vector<std::vector<Segment>> lists;
    // Unfused sweeps gain nothing from ending a segment, except to make way for a padded one.
    for (std::size_t end = last_end; end > first; --end)
      if (end == last_end || is_awkward(end)) lists.push_back(segments(axis_run(first, end, false)));
    const bool fusing = mapping_.is_cpu && problem_.axes[first].in.stride <= 1;
    for (std::size_t end = last_end; fusing && end > first; --end)
      lists.push_back(segments(axis_run(first, end, true)));
    if (is_awkward(first)) {
      lists.push_back(bluestein_segments(first, false));
      if (fusing) lists.push_back(bluestein_segments(first, true));
    }
    std::erase_if(lists, [](const std::vector<Segment>& list) { return list.empty(); });
    return lists;
  }

  const Problem& problem_;
  const Mapping& mapping_;
  std::map<std::size_t, std::vector<Decomposition>> known_;
};

}  // namespace

std::vector<Decomposition> decompositions(const Problem& problem, const Mapping& mapping) {
  return Decomposer(problem, mapping).from(0);
}

}  // namespace clfft::fft
