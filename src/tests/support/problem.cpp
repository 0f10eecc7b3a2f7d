#include "support/problem.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace clfft::test {
namespace {

template <class Field, class Value>
Problem with(Problem problem, Field Problem::* field, Value value) {
  problem.*field = std::move(value);
  return problem;
}

template <class Field>
Problem with(Problem problem, Sides sides, Field Side::* field, const Field& value) {
  if (sides != Sides::output) problem.in.*field = value;
  if (sides != Sides::input) problem.out.*field = value;
  return problem;
}

Count filtered_length(Count signal, Count filter, clfftFilterMode mode) {
  if (mode == CLFFT_LINEAR_FULL) return signal + filter - 1;
  return mode == CLFFT_LINEAR_VALID ? signal - filter + 1 : signal;
}

}  // namespace

Problem Problem::f64() const { return with(*this, &Problem::is_double, true); }
Problem Problem::times(Counts batch_lengths) const { return with(*this, &Problem::batch, std::move(batch_lengths)); }
Problem Problem::in_place() const { return with(*this, &Problem::placement, Placement::in_place); }
Problem Problem::on_one_buffer() const { return with(*this, &Problem::placement, Placement::one_buffer); }
Problem Problem::planar(Sides sides) const { return with(*this, sides, &Side::planar, true); }
Problem Problem::half(Sides sides) const { return with(*this, sides, &Side::half, true); }
Problem Problem::counted(Sides sides) const { return with(*this, sides, &Side::counted, true); }
Problem Problem::transposed() const { return with(*this, &Problem::is_transposed, true); }
Problem Problem::scaled(double forward) const { return with(*this, &Problem::scale, forward); }
Problem Problem::with_scratch() const { return with(*this, &Problem::brings_scratch, true); }
Problem Problem::with_spare_items(Count count) const { return with(*this, &Problem::spare_items, count); }
Problem Problem::measured() const { return with(*this, &Problem::is_measured, true); }
Problem Problem::quick() const { return with(*this, &Problem::is_quick, true); }
Problem Problem::on(Pose device) const { return with(*this, &Problem::pose, device); }

Problem Problem::correlating() const {
  return with(*this, &Problem::filter, Filter{filter.lengths, filter.mode, true});
}

Problem Problem::strided(Counts input, Counts output) const {
  Problem changed = *this;
  changed.in.strides = std::move(input);
  changed.out.strides = std::move(output);
  return changed;
}

Problem Problem::offset(Count input, Count output) const {
  return with(with(*this, Sides::input, &Side::offset, input), Sides::output, &Side::offset, output);
}

Problem Problem::padded(Counts first, Counts count) const {
  return with(*this, Sides::input, &Side::window, std::optional(Window{std::move(first), std::move(count)}));
}

Problem Problem::cropped(Counts first, Counts count) const {
  return with(*this, Sides::output, &Side::window, std::optional(Window{std::move(first), std::move(count)}));
}

bool Problem::is_real(clfftSide which) const {
  return kind == Kind::trig || kind == Kind::real_filter || kind == (which == CLFFT_INPUT ? Kind::r2c : Kind::c2r);
}

clfftLayout Problem::layout(clfftSide which) const {
  if (is_real(which)) return CLFFT_REAL;
  const bool split = side(which).planar;
  if (kind == Kind::r2c || kind == Kind::c2r) return split ? CLFFT_HERMITIAN_PLANAR : CLFFT_HERMITIAN_INTERLEAVED;
  return split ? CLFFT_COMPLEX_PLANAR : CLFFT_COMPLEX_INTERLEAVED;
}

Counts Problem::shape(clfftSide which) const {
  Counts result = lengths;
  if (kind == (which == CLFFT_INPUT ? Kind::c2r : Kind::r2c)) result[0] = result[0] / 2 + 1;
  if (is_filter() && which == CLFFT_OUTPUT) {
    std::ranges::transform(lengths, filter.lengths, result.begin(),
                           [&](Count signal, Count taps) { return filtered_length(signal, taps, filter.mode); });
  }
  return result;
}

Window Problem::window(clfftSide which) const {
  return side(which).window.value_or(Window{Counts(lengths.size()), shape(which)});
}

Counts Problem::extents(clfftSide which) const {
  Counts result = window(which).count;
  result.insert(result.end(), batch.begin(), batch.end());
  return result;
}

Counts Problem::strides(clfftSide which) const {
  if (!side(which).strides.empty()) return side(which).strides;
  if (is_transposed && which == CLFFT_OUTPUT) return {lengths[1], 1, product(lengths)};
  Counts room = extents(which);
  if (placement == Placement::out_of_place) return packed_strides(room);

  // Sides that share a buffer leave room for each other.
  std::ranges::transform(extents(CLFFT_INPUT), extents(CLFFT_OUTPUT), room.begin(), std::ranges::max);
  if (kind == Kind::r2c || kind == Kind::c2r) room[0] = (lengths[0] / 2 + 1) * (is_real(which) ? 2 : 1);
  return packed_strides(room);
}

std::vector<clfftDirection> Problem::directions() const {
  if (kind == Kind::c2c) return {CLFFT_FORWARD, CLFFT_BACKWARD};
  return {kind == Kind::c2r ? CLFFT_BACKWARD : CLFFT_FORWARD};
}

double Problem::scale_of(clfftDirection direction) const {
  if (direction == CLFFT_FORWARD) return scale.value_or(1);
  return scale ? -2 * *scale : 1 / static_cast<double>(product(lengths));
}

Problem problem_of(Kind kind, Counts lengths) {
  Problem problem;
  problem.kind = kind;
  problem.lengths = std::move(lengths);
  // An odd count leaves the last work-group or vector partly idle.
  const Count points = product(problem.lengths);
  problem.batch = {points > 100'000 ? 1 : std::max<Count>(3, (8192 / points) | 1)};
  return problem;
}

Problem c2c(Counts lengths) { return problem_of(Kind::c2c, std::move(lengths)); }
Problem r2c(Counts lengths) { return problem_of(Kind::r2c, std::move(lengths)); }
Problem c2r(Counts lengths) { return problem_of(Kind::c2r, std::move(lengths)); }

Problem trig(Counts lengths, std::vector<clfftTrigKind> kinds) {
  return with(problem_of(Kind::trig, std::move(lengths)), &Problem::trig_kinds, std::move(kinds));
}

Problem complex_filter(Counts lengths, Counts filter_lengths, clfftFilterMode mode) {
  return with(problem_of(Kind::complex_filter, std::move(lengths)), &Problem::filter,
              Filter{std::move(filter_lengths), mode, false});
}

Problem real_filter(Counts lengths, Counts filter_lengths, clfftFilterMode mode) {
  return with(complex_filter(std::move(lengths), std::move(filter_lengths), mode), &Problem::kind, Kind::real_filter);
}

Count product(const Counts& counts) { return std::reduce(counts.begin(), counts.end(), Count{1}, std::multiplies()); }

Counts packed_strides(const Counts& extents) {
  Counts strides(extents.size());
  std::exclusive_scan(extents.begin(), extents.end(), strides.begin(), Count{1}, std::multiplies());
  return strides;
}

Counts offsets_of(const Counts& extents, const Counts& strides) {
  Counts offsets{0};
  offsets.reserve(static_cast<std::size_t>(product(extents)));
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const std::size_t inner = offsets.size();
    for (Count i = 1; i < extents[axis]; ++i) {
      for (std::size_t j = 0; j < inner; ++j) offsets.push_back(offsets[j] + i * strides.at(axis));
    }
  }
  return offsets;
}

}  // namespace clfft::test
