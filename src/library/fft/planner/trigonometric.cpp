// Reduces each DCT and DST to a complex Fourier transform, with a rearrangement and a table of phases on either side.
#include "fft/planner/trigonometric.hpp"

#include <fmt/format.h>

namespace clfft::fft {
namespace {

// Entry i is gain * w^(step * i + shift), with w = exp(-2 pi i / order).
struct Phases {
  Count order = 1, step = 0, shift = 0;
  Cartesian<double> gain;
  std::pair<Count, Count> halved{-1, -1};  // the indices of terms that count once, where the others count twice
};

Table phase_table(Count size, const Phases& p) {
  const auto entry = [=](const Roots& w, Count i) {
    return w(p.step * i + p.shift) * (p.gain * (i == p.halved.first || i == p.halved.second ? 0.5 : 1)).as<Extended>();
  };
  return tabulated(fmt::format("phases {} {} {} {} {} {} {} {}", size, p.order, p.step, p.shift, p.gain.re, p.gain.im,
                               p.halved.first, p.halved.second),
                   size, p.order, entry);
}

// The real part of 2 w^a is twice a cosine, and that of 2 i w^a twice a sine.
constexpr Cartesian<double> cosine{2, 0}, sine{0, 2};

// Type I is the transform of a symmetric sequence. The samples are its first half and the rest is left as zeros, since
// a sample and its mirror image together give twice the real part. A sine's samples begin at 1, after a zero.
Embedding symmetric(Count n, Count first, const Table& gains) {
  const Piece samples{.first = first, .end = first + n, .shift = -first};
  return {.time = {.pieces = {samples}, .phases = gains}, .frequency = {.pieces = {samples}, .phases = {}}};
}

// The sum over n of 2 x[n] cos or sin(pi (2n + 1)(2k + b) / 4N): b is 0 for DCT-II, 1 for type IV and 2 for DST-II.
// Even n = 2m has 2n + 1 = 4m + 1, and odd n = 2(N - m) - 1 has 2n + 1 = 4N - (4m + 1), which changes only a sign.
// So the angle is (4m + 1)(2k + b) in 8N-ths of a turn: m k / N, a term in m alone and a term in k alone.
Embedding shifted(Count n, Count b, Cartesian<double> gain, Count size, Count halved = -1) {
  const int odd_sign = (b == 1) == (gain.im != 0) ? 1 : -1;
  Embedding result;
  result.time.pieces = {{.first = 0, .end = (n + 1) / 2, .step = 2},
                        {.first = (n + 1) / 2, .end = n, .step = -2, .shift = 2 * n - 1, .sign = odd_sign}};
  if (b != 0) result.time.phases = phase_table(size, {.order = 2 * n, .step = b, .gain = {1}});
  result.frequency.phases =
      phase_table(size, {.order = 8 * n, .step = 2, .shift = b, .gain = gain, .halved = {halved, halved}});
  return result;
}

// Type III is the transpose of type II, with one term counted once.
Embedding transposed(const Embedding& forward) { return {.time = forward.frequency, .frequency = forward.time}; }

}  // namespace

Count fourier_length(const Problem& problem, std::size_t axis) {
  const Axis& a = problem.axes[axis];
  if (problem.kind == Kind::trigonometric && a.trig == TrigKind::dct1) return 2 * (a.length - 1);
  if (problem.kind == Kind::trigonometric && a.trig == TrigKind::dst1) return 2 * (a.length + 1);
  return a.length;
}

Embedding embedding(const Problem& problem, std::size_t axis, Count period) {
  if (problem.kind != Kind::trigonometric) return {};
  const Count n = problem.axes[axis].length;
  switch (problem.axes[axis].trig) {
    case TrigKind::dct1:
      return symmetric(n, 0, phase_table(period, {.gain = cosine, .halved = {0, n - 1}}));
    case TrigKind::dst1:
      return symmetric(n, 1, phase_table(period, {.gain = sine}));
    case TrigKind::dct2:
      return shifted(n, 0, cosine, period);
    case TrigKind::dst2:
      return shifted(n, 2, sine, period);
    case TrigKind::dct3:
      return transposed(shifted(n, 0, cosine, period, 0));
    case TrigKind::dst3:
      return transposed(shifted(n, 2, sine, period, n - 1));
    case TrigKind::dct4:
      return shifted(n, 1, cosine, period);
    case TrigKind::dst4:
      return shifted(n, 1, sine, period);
  }
  return {};
}

}  // namespace clfft::fft
