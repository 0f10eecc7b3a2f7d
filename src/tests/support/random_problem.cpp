#include "support/random_problem.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfft::test {
namespace {

constexpr double most_points = 30'000;

// Eleven slots share no factor with ten devices, so every pair comes up.
constexpr std::array drawn_kinds{Kind::c2c, Kind::r2c,         Kind::c2r, Kind::trig, Kind::complex_filter,
                                 Kind::c2c, Kind::real_filter, Kind::r2c, Kind::trig, Kind::c2r,
                                 Kind::c2c};

Count between(Count least, Count most) { return *rc::gen::inRange(least, most + 1); }
bool one_in(Count chances) { return between(1, chances) == 1; }

// Half are products of small primes; a uniform draw alone would nearly always have a large factor.
Count random_length(Count most) {
  const Count limit = between(1, one_in(3) ? std::min<Count>(most, 40) : most);
  if (one_in(2)) return limit;
  Count length = 1;
  for (int tries = 0; tries < 16; ++tries) {
    const Count factor = *rc::gen::element<Count>(2, 2, 2, 2, 2, 3, 3, 5, 7, 11, 13);
    if (length * factor <= limit) length *= factor;
  }
  return length;
}

Counts random_lengths() {
  Counts lengths(*rc::gen::element<std::size_t>(1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5));
  const auto most = static_cast<Count>(std::pow(most_points, 1 / static_cast<double>(lengths.size())));
  std::ranges::generate(lengths, [&] { return random_length(most); });
  return lengths;
}

Counts random_batch(Count points) {
  const Count most = std::clamp<Count>(60'000 / points, 2, 70);
  if (one_in(5)) return {between(1, 4), between(1, most / 2)};
  return {between(1, most)};
}

void choose_operation(Problem& problem) {
  if (problem.is_filter()) {
    problem.filter.mode = static_cast<clfftFilterMode>(between(CLFFT_CIRCULAR, CLFFT_LINEAR_VALID));
    problem.filter.correlate = one_in(2);
    problem.lengths.resize(std::min<std::size_t>(problem.lengths.size(), 3));
  }
  const bool may_overhang = problem.filter.mode == CLFFT_LINEAR_FULL || problem.filter.mode == CLFFT_LINEAR_SAME;
  for (const Count length : problem.lengths) {
    if (problem.is_filter()) problem.filter.lengths.push_back(random_length(may_overhang ? length + 3 : length));
    if (problem.kind != Kind::trig) continue;
    const Count first_kind = length == 1 ? CLFFT_DCT_II : CLFFT_DCT_I;
    problem.trig_kinds.push_back(static_cast<clfftTrigKind>(between(first_kind, CLFFT_DST_IV)));
  }
}

Window random_window(const Counts& shape) {
  Window window;
  for (const Count length : shape) {
    const Count count = between((length + 2) / 3, length);
    window.count.push_back(count);
    window.first.push_back(one_in(2) ? 0 : between(0, length - count));
  }
  return window;
}

// The axes in any order from `first_movable` on, with gaps between elements, rows and items.
Counts random_strides(const Problem& problem, Counts extents, Count first_movable) {
  extents.back() += problem.spare_items;  // or the plan's whole batch would overlap itself
  std::vector<std::size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  if (one_in(2)) {
    for (Count i = first_movable; i < std::ssize(order); ++i) {
      std::iter_swap(order.begin() + i, order.begin() + between(i, std::ssize(order) - 1));
    }
  }
  Counts strides(extents.size());
  Count next = one_in(4) ? between(2, 3) : 1;
  for (const std::size_t axis : order) {
    strides[axis] = next;
    next = next * extents[axis] + (one_in(2) ? between(1, 5) : 0);
  }
  return strides;
}

Side random_side(const Problem& problem, clfftSide which) {
  Side side;
  side.planar = !problem.is_real(which) && one_in(4);
  side.half = !problem.is_double && one_in(10);
  side.counted = one_in(4);
  if (one_in(4)) side.offset = between(1, 9);
  if (!problem.is_filter() && one_in(5)) side.window = random_window(problem.shape(which));
  return side;
}

void choose_separate_sides(Problem& problem) {
  problem.in = random_side(problem, CLFFT_INPUT);
  problem.out = random_side(problem, CLFFT_OUTPUT);
  if (one_in(2)) problem.in.strides = random_strides(problem, problem.extents(CLFFT_INPUT), 0);
  if (one_in(2)) problem.out.strides = random_strides(problem, problem.extents(CLFFT_OUTPUT), 0);
}

// The two sides of one buffer agree on where each row starts.
void choose_shared_sides(Problem& problem) {
  problem.placement = problem.kind == Kind::c2c && one_in(3) ? Placement::one_buffer : Placement::in_place;
  Side side = random_side(problem, CLFFT_INPUT);
  side.window.reset();
  problem.in = problem.out = side;
  problem.out.counted = one_in(4);

  if (problem.kind != Kind::r2c && problem.kind != Kind::c2r) {
    Counts room = problem.extents(CLFFT_INPUT);
    std::ranges::transform(room, problem.extents(CLFFT_OUTPUT), room.begin(), std::ranges::max);
    if (one_in(2)) problem.in.strides = problem.out.strides = random_strides(problem, room, 0);
    return;
  }
  const bool forward = problem.kind == Kind::r2c;
  Side& real = forward ? problem.in : problem.out;
  Side& hermitian = forward ? problem.out : problem.in;
  real.planar = hermitian.planar = false;
  real.offset *= 2;
  if (one_in(2)) return;
  real.strides = hermitian.strides = random_strides(problem, problem.extents(forward ? CLFFT_OUTPUT : CLFFT_INPUT), 1);
  std::for_each(real.strides.begin() + 1, real.strides.end(), [](Count& stride) { stride *= 2; });
}

Problem draw(Kind kind, Pose pose) {
  Problem problem = problem_of(kind, random_lengths()).on(pose);
  choose_operation(problem);
  problem.batch = random_batch(product(problem.lengths));
  problem.is_double = one_in(3);
  problem.brings_scratch = one_in(2);
  if (one_in(6)) problem.spare_items = between(1, 9);
  if (one_in(3)) {
    choose_shared_sides(problem);
  } else {
    choose_separate_sides(problem);
  }
  if (one_in(3)) problem.scale = static_cast<double>(between(1, 30)) / 10;
  return problem;
}

Problem draw_large(Kind kind, Pose pose) {
  Counts lengths(*rc::gen::element<std::size_t>(1, 1, 1, 2, 2, 3), 1);
  const Count least_points = between(20'000, 30'000) * between(1, 2);
  if (one_in(6)) lengths[0] = between(17, 400);
  while (product(lengths) < least_points)
    lengths[between(0, std::ssize(lengths) - 1)] *= *rc::gen::element<Count>(2, 2, 2, 3, 3, 5, 5, 7);
  Problem problem = problem_of(kind, lengths).on(pose);
  choose_operation(problem);
  problem.batch = {between(1, 5)};
  problem.is_double = one_in(4);
  if (one_in(4)) one_in(2) ? choose_shared_sides(problem) : choose_separate_sides(problem);
  return problem;
}

}  // namespace

Problem large_random_problem(std::uint64_t seed) {
  constexpr std::array poses{Pose::real, Pose::wide_cpu, Pose::real, Pose::narrow_cpu, Pose::gpu};
  const Kind kind = drawn_kinds.at(seed % drawn_kinds.size());
  const Pose pose = poses.at(seed % poses.size());
  return rc::gen::exec([=] { return draw_large(kind, pose); })(rc::Random(seed), rc::kNominalSize).value();
}

Problem random_problem(std::uint64_t seed) {
  const Kind kind = drawn_kinds.at(seed % drawn_kinds.size());
  const Pose pose = capable_poses.at(seed % capable_poses.size());
  // Only the first value is taken: shrinking would compile a kernel at every step.
  return rc::gen::exec([=] { return draw(kind, pose); })(rc::Random(seed), rc::kNominalSize).value();
}

}  // namespace clfft::test
