#include "fft/quick/route.hpp"

#include <algorithm>
#include <ranges>

#include "fft/planner/trigonometric.hpp"

namespace clfft::fft::quick {
namespace {

constexpr Count largest_prime_radix = 13;

// As few factors as fit, of about equal periods. A large prime may fill a tile by itself.
std::vector<Count> factors_of(Count length, Count most_period) {
  std::vector<Count> primes = prime_factors(length);
  std::ranges::reverse(primes);
  const auto fits = [&](Count factor) {
    return period_of(factor) <= most_period || largest_prime_factor(factor) == factor;
  };
  for (std::size_t count = 2;; ++count) {
    std::vector<Count> factors(count, 1);
    for (const Count prime : primes) *std::ranges::min_element(factors, {}, period_of) *= prime;
    std::erase(factors, 1);
    if (std::ranges::all_of(factors, fits)) return factors;
  }
}

Run zeros(Count first, Count end) { return {.first = first, .end = end, .real_gain = 0, .imaginary_gain = 0}; }

// With zeros in the gaps.
std::vector<Run> filled(const std::vector<Run>& runs, Count length) {
  std::vector<Run> all;
  Count done = 0;
  for (const Run& run : runs) {
    if (run.end <= run.first) continue;
    all.insert(all.end(), {zeros(done, run.first), run});
    done = run.end;
  }
  all.push_back(zeros(done, length));
  return all;
}

// Element k is stored at (k + rotation) modulo the length, less the window's first. `shift` is the side that stores.
std::vector<Run> runs_of(const Window& window, Count length, Count Run::* shift) {
  std::vector<Run> runs;
  for (const Count turn : {window.rotation, window.rotation - length}) {
    runs.push_back({.first = std::max<Count>(window.first - turn, 0),
                    .end = std::min(window.first + window.count - turn, length)});
    runs.back().*shift = turn - window.first;
  }
  return runs;
}

Gather gather_of(const Problem& problem, Gathering::Job job, const std::optional<Frames>& frames) {
  Gather gather{{.job = job}, {}, {}, {}, frame_axes(problem)};
  if (!frames) return gather;
  gather.how = {.job = job,
                .samples = problem.axes[0].in.window.count,
                .length = frames->length,
                .hop = frames->hop,
                .start = frames->start,
                .count = frames->count,
                .overlaps = frames->overlaps(),
                .margin = frames->margin,
                .ends = static_cast<Count>(frames->ends),
                .removes_mean = job == Gathering::cut && frames->removes_mean ? 1 : 0};
  gather.window = frames->window;
  gather.corrections = frames->corrections;
  return gather;
}

// Pieces lead from the Fourier transform's coordinate to the stored one, which is the source or the target.
std::vector<Run> runs_of(const std::vector<Piece>& pieces, Count length, Count Run::* shift, Count Run::* step) {
  if (pieces.empty()) return {{.end = length}};
  std::vector<Run> runs;
  for (const Piece& piece : pieces) {
    runs.push_back({.first = piece.first, .end = piece.end, .real_gain = piece.sign, .imaginary_gain = piece.sign});
    runs.back().*shift = piece.shift;
    runs.back().*step = piece.step;
  }
  return runs;
}

class Router {
 public:
  Router(const Problem& problem, Reach reach) : problem_(problem), reach_(reach), axes_(all_axes(problem)) {
    for (const Axis& axis : axes_) shape_.counts.push_back(axis.in.window.count);
    shape_.is_real = problem.in.layout == Layout::real;
    origin_.resize(axes_.size());
  }

  std::vector<Leg> route() {
    const std::size_t rank = problem_.axes.size();
    for (std::size_t i = 0; i < rank; ++i) {
      const std::size_t axis = problem_.kind == Kind::real_backward ? rank - 1 - i : i;
      problem_.in.frames ? cut() : pad(axis);
      if (problem_.kind == Kind::trigonometric)
        trigonometric(axis);
      else
        fourier(axis, problem_.kind != Kind::real_backward);
      if (problem_.kind != Kind::convolution) crop(axis);
    }
    if (problem_.kind == Kind::convolution) {
      move(0, {.runs = {{.end = shape_.counts[0]}}, .by_spectrum = true}, shape_.counts[0]);
      for (std::size_t axis = rank; axis-- > 0; crop(axis)) fourier(axis, false);
    }
    if (problem_.out.frames) overlap_add();
    if (problem_.out.power) take_power(*problem_.out.power);
    // A single leg in place must write each column where it read it.
    std::vector<bool> column(axes_.size());
    column[legs_.front().axis] = true;
    if (legs_.back().target.counts != shape_.counts ||
        (legs_.size() == 1 && problem_.in_place && !blocks_overlay(problem_, column)))
      move(0, {.runs = {{.end = shape_.counts[0]}}}, shape_.counts[0], shape_.is_real);
    return std::move(legs_);
  }

 private:
  void add(std::size_t axis, Work work, Count count, bool is_real) {
    shape_.counts[axis] = count;
    shape_.is_real = is_real;
    legs_.push_back({axis, std::move(work), std::exchange(origin_, std::vector<Count>(axes_.size())), shape_});
  }

  void move(std::size_t axis, Move work, Count count, bool is_real = false) {
    std::erase_if(work.runs, [](const Run& run) { return run.end <= run.first; });
    add(axis, std::move(work), count, is_real);
  }

  [[nodiscard]] bool is_halved(std::size_t axis) const { return axis == 0 && halves_first_axis(problem_); }

  void pad(std::size_t axis) {
    const Window& window = axes_[axis].in.window;
    const Count length = axes_[axis].length;
    const Count whole = is_halved(axis) && problem_.kind == Kind::real_backward ? length / 2 + 1 : length;
    if (window.count == whole && window.rotation == 0) return;
    move(axis, {filled(runs_of(window, whole, &Run::source), whole)}, whole, shape_.is_real);
  }

  // Without a rotation it costs nothing: the next leg looks at less.
  void crop(std::size_t axis) {
    const Window& window = axes_[axis].out.window;
    if (problem_.out.frames) return;
    if (window.rotation != 0)
      return move(axis, {runs_of(window, axes_[axis].length, &Run::target)}, window.count, shape_.is_real);
    origin_[axis] += window.first;
    shape_.counts[axis] = window.count;
  }

  void cut() {
    shape_.counts[frame_axes(problem_)] = problem_.in.frames->count;
    add(0, gather_of(problem_, Gathering::cut, problem_.in.frames), axes_[0].length, shape_.is_real);
  }

  void overlap_add() {
    shape_.counts[frame_axes(problem_)] = 1;
    add(0, gather_of(problem_, Gathering::overlap_add, problem_.out.frames), axes_[0].out.window.count, shape_.is_real);
  }

  // A long sum is taken in levels, so that it has many work-items and none of them runs for long.
  void take_power(const Power& power) {
    constexpr Count most_terms = 256;
    Gather gather = gather_of(problem_, Gathering::power, problem_.in.frames);
    Gathering& how = gather.how;
    how.magnitude = power.magnitude ? 1 : 0;
    if (power.sums) {
      const Count groups = axes_[gather.frame_axis].length;
      for (how.group = problem_.batch_axes.front().length; how.group > most_terms; how.group = how.parts) {
        how.terms = most_terms;
        how.parts = ceil_div(how.group, most_terms);
        shape_.counts[gather.frame_axis] = groups * how.parts;
        add(0, gather, shape_.counts[0], true);
        how.count = groups * how.parts;
        how.adds_sums = 1;
      }
      how.terms = how.group;
      how.parts = 1;
      shape_.counts[gather.frame_axis] = groups;
    }
    if (power.decibels) gather.floor = listed(std::make_shared<std::vector<double>>(1, power.floor));
    if (power.one_sided) {
      how.first_doubled = 1 - axes_[0].out.window.first;
      how.end_doubled = (axes_[0].length + 1) / 2 - axes_[0].out.window.first;
    }
    add(0, std::move(gather), shape_.counts[0], true);
  }

  void fourier(std::size_t axis, bool from_time) {
    if (!is_halved(axis)) return transform(axis, axes_[axis].length);
    from_time ? from_reals(axes_[axis].length) : to_reals(axes_[axis].length);
  }

  void transform(std::size_t axis, Count length) {
    const bool is_contiguous =
        std::max(axes_[axis].in.stride, axes_[axis].out.stride) <= 1 || product(shape_.counts) == shape_.counts[axis];
    if (period_of(length) <= (is_contiguous ? reach_.contiguous : reach_.strided))
      return add(axis, Sweep{length}, length, false);
    if (period_of(largest_prime_factor(length)) > reach_.contiguous) return long_bluestein(axis, length);
    Count done = 1;
    for (const Count factor : factors_of(length, reach_.strided)) {
      add(axis, Sweep{factor, done, length / done / factor}, length, false);
      done *= factor;
    }
  }

  void long_bluestein(std::size_t axis, Count length) {
    const Count period = period_of(length);
    const Table chirp = chirp_table(length, length);
    move(axis, {filled({{.end = length}}, period), chirp}, period);
    transform(axis, period);
    move(axis, {{{.end = period}}, bluestein_diagonal(length, period)}, period);
    transform(axis, period);
    move(axis, {{{.end = length}}, chirp}, length);
  }

  void from_reals(Count length) {
    const Count half = length / 2;
    if (length % 2 == 1) {
      transform(0, length);
      // Bin 0 is real, whatever Bluestein's rounding has left there.
      return move(0, {{{.end = 1, .imaginary_gain = 0}, {.first = 1, .end = half + 1}}}, half + 1);
    }
    const std::size_t first_leg = legs_.size();
    transform(0, half);
    legs_[first_leg].reads_pairs = true;
    // The spectrum of the pairs has the period `half`.
    std::vector<Run> runs{{.end = 1},
                          {.first = 1, .end = half, .mirror = half},
                          {.first = half, .end = half + 1, .source = -half, .mirror = half}};
    move(0, {.runs = std::move(runs), .tangle = -1, .real_length = length}, half + 1);
  }

  // The imaginary parts of bin 0 and of bin length / 2 are ignored.
  void to_reals(Count length) {
    const Count half = length / 2;
    if (length % 2 == 1) {
      const Run mirrored{.first = half + 1, .end = length, .source = length, .source_step = -1, .imaginary_gain = -1};
      move(0, {{{.end = 1, .imaginary_gain = 0}, {.first = 1, .end = half + 1}, mirrored}}, length);
      transform(0, length);
    } else {
      std::vector<Run> runs{{.end = 1, .mirror = half, .imaginary_gain = 0}, {.first = 1, .end = half, .mirror = half}};
      move(0, {.runs = std::move(runs), .tangle = 1, .real_length = length}, half);
      transform(0, half);
      legs_.back().writes_pairs = true;
    }
    shape_.counts[0] = length;
    shape_.is_real = true;
    legs_.back().target = shape_;
  }

  void trigonometric(std::size_t axis) {
    const Count length = fourier_length(problem_, axis);
    const auto [time, frequency] = embedding(problem_, axis, length);
    move(axis, {filled(runs_of(time.pieces, length, &Run::source, &Run::source_step), length), time.phases}, length);
    transform(axis, length);
    move(axis, {runs_of(frequency.pieces, length, &Run::target, &Run::target_step), frequency.phases},
         axes_[axis].length, true);
  }

  const Problem& problem_;
  Reach reach_;
  std::vector<Axis> axes_;
  Shape shape_;  // of what the next leg will read
  std::vector<Count> origin_;
  std::vector<Leg> legs_;
};

}  // namespace

Count period_of(Count length) {
  return length == 1 || largest_prime_factor(length) <= largest_prime_radix ? length
                                                                            : convolution_period(2 * length - 1, false);
}

std::vector<Leg> route_of(const Problem& problem, Reach reach) { return Router(problem, reach).route(); }

Problem filter_problem(const Problem& convolution) {
  const bool is_real = halves_first_axis(convolution);
  Problem problem;
  problem.kind = is_real ? Kind::real_forward : Kind::complex;
  problem.precision = convolution.precision;
  problem.in.layout = is_real ? Layout::real : Layout::interleaved;
  Count stride = 1;
  for (const Axis& axis : convolution.axes) {
    const Count count = is_real && problem.axes.empty() ? axis.length / 2 + 1 : axis.length;
    problem.axes.push_back({axis.length, {axis.filter_stride, {0, axis.filter_length}}, {stride, {0, count}}});
    stride *= count;
  }
  for (const Axis& axis : convolution.batch_axes) {
    const bool is_bank = axis.filter_stride != 0;
    const Count count = is_bank ? axis.length : 1;
    problem.batch_axes.push_back({count, {axis.filter_stride, {0, count}}, {is_bank ? stride : 0, {0, count}}});
    stride *= count;
  }
  return problem;
}

}  // namespace clfft::fft::quick
