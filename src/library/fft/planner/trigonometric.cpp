#include "fft/planner/trigonometric.hpp"

#include <fmt/format.h>

namespace clfft::fft {
namespace {

// gain * w^(step * index + shift) with w = exp(-2 pi i / order). At the indices in `single` the gain is halved.
Table phases(Count size, Count order, Count step, Count shift, Cartesian<double> gain,
             std::pair<Count, Count> single = {-1, -1}) {
  return tabulated(fmt::format("phases {} {} {} {} {} {} {} {}", size, order, step, shift, gain.re, gain.im,
                               single.first, single.second),
                   size, order, [=](const Roots& w, Count i) {
                     return w(step * i + shift) *
                            (gain * (i == single.first || i == single.second ? 0.5 : 1)).as<Extended>();
                   });
}

// The sum over n of 2 x[n] cos or sin(pi (2n + 1)(2k + b) / 4N): b is 0 for DCT-II, 1 for type IV and 2 for DST-II.
// Even n = 2m has 2n + 1 = 4m + 1, and odd n = 2(N - m) - 1 has 2n + 1 = 4N - (4m + 1), which changes only a sign.
// So the angle is (4m + 1)(2k + b) in 8N-ths of a turn: m k / N, a term in m alone and a term in k alone.
Embedding shifted(Count n, Count b, bool sine, Count size, Count halved) {
  const int odd_sign = (b == 1) == sine ? 1 : -1;
  Embedding result;
  result.time.pieces = {{0, (n + 1) / 2, 2, 0, 1}, {(n + 1) / 2, n, -2, 2 * n - 1, odd_sign}};
  if (b != 0) result.time.phases = phases(size, 2 * n, b, 0, {1});
  result.frequency.phases = phases(size, 8 * n, 2, b, {sine ? 0.0 : 2.0, sine ? 2.0 : 0.0}, {halved, halved});
  return result;
}

// Type III is the transpose of type II, with one term counted once.
Embedding transposed(const Embedding& forward) { return {forward.frequency, forward.time}; }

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
      return {{{{0, n}}, phases(period, 1, 0, 0, {2}, {0, n - 1})}, {{{0, n}}, {}}};
    case TrigKind::dst1:
      return {{{{1, n + 1, 1, -1}}, phases(period, 1, 0, 0, {0, 2})}, {{{1, n + 1, 1, -1}}, {}}};
    case TrigKind::dct2:
      return shifted(n, 0, false, period, -1);
    case TrigKind::dst2:
      return shifted(n, 2, true, period, -1);
    case TrigKind::dct3:
      return transposed(shifted(n, 0, false, period, 0));
    case TrigKind::dst3:
      return transposed(shifted(n, 2, true, period, n - 1));
    case TrigKind::dct4:
      return shifted(n, 1, false, period, -1);
    case TrigKind::dst4:
      return shifted(n, 1, true, period, -1);
  }
  return {};
}

}  // namespace clfft::fft
