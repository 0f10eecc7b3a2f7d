#include "references/stages.hpp"

#include <algorithm>
#include <complex>
#include <span>

#include "references/reference.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

using Lengths = std::vector<std::size_t>;

// Arrays of elements of `parts` scalars each, with the fastest axis first. Element k of the result is element k + shift
// of the source, modulo `period`, or zero if the source has no such element.
template <class Wide>
std::vector<Wide> moved(const std::vector<Wide>& source, std::size_t parts, const Lengths& from, const Lengths& to,
                        const Lengths& shift, const Lengths& period) {
  const std::size_t from_size = checked_product(from), to_size = checked_product(to);
  std::vector<Wide> result(source.size() / from_size * to_size);
  for (std::size_t row = 0; row < result.size() / parts / to[0]; ++row) {
    std::size_t rest = row, start = 0, stride = from[0];
    bool inside = true;
    for (std::size_t axis = 1; axis < to.size(); stride *= from[axis], rest /= to[axis], ++axis) {
      const std::size_t index = (rest % to[axis] + shift[axis]) % period[axis];
      inside = inside && index < from[axis];
      start += index * stride;
    }
    for (std::size_t x = 0; inside && x < to[0]; ++x) {
      if (const std::size_t index = (x + shift[0]) % period[0]; index < from[0])
        std::copy_n(&source[(rest * from_size + start + index) * parts], parts, &result[(row * to[0] + x) * parts]);
    }
  }
  return result;
}

// fftshift of a forward transform's spectra, and ifftshift of a backward one's. A halved axis stays.
template <class Wide>
std::vector<Wide> recentred(const Problem& problem, const std::vector<Wide>& spectra) {
  Lengths lengths = problem.lengths, shift;
  for (const std::size_t length : lengths) shift.push_back(problem.backward() ? length / 2 : length - length / 2);
  if (problem.kind != Kind::c2c) {
    lengths[0] = lengths[0] / 2 + 1;
    shift[0] = 0;
  }
  return moved(spectra, 2, lengths, lengths, shift, lengths);
}

// The next length that FFTW is quick at.
std::size_t smooth_length(std::size_t least) {
  for (std::size_t length = least;; ++length) {
    std::size_t rest = length;
    for (const std::size_t prime : {2U, 3U, 5U, 7U})
      while (rest % prime == 0) rest /= prime;
    if (rest == 1) return length;
  }
}

template <class Wide>
std::vector<Wide> convolved(const Problem& problem, const Filters& filters, const std::vector<Wide>& signals) {
  const Lengths kept = filtered_lengths(problem.lengths, filters), zeros(kept.size());
  Problem padded = problem;
  Lengths first;
  for (std::size_t axis = 0; axis < kept.size(); ++axis) {
    const std::size_t full = problem.lengths[axis] + filters.lengths[axis] - 1;
    padded.lengths[axis] = smooth_length(full);
    first.push_back((full - kept[axis]) / 2);
  }
  const std::size_t parts = filters.is_real ? 1 : 2;
  const auto spectra_of = [&](const std::vector<Wide>& values, const Lengths& lengths, std::size_t count) {
    return reference(padded.with_batch(count), moved(values, parts, lengths, padded.lengths, zeros, padded.lengths));
  };
  const std::vector<Wide> factors =
      spectra_of({filters.values.begin(), filters.values.end()}, filters.lengths, filters.count);
  std::vector<Wide> bins = spectra_of(signals, problem.lengths, problem.batch);
  const auto points = static_cast<Wide>(padded.points());
  for (std::size_t i = 0; i < bins.size(); i += 2) {
    const std::size_t k = i % factors.size();
    const auto product = std::complex(bins[i], bins[i + 1]) * std::complex(factors[k], factors[k + 1]) / points;
    bins[i] = product.real();
    bins[i + 1] = product.imag();
  }
  padded.inverse = true;
  if (filters.is_real) padded.kind = Kind::c2r;
  return moved(reference(padded, std::move(bins)), parts, padded.lengths, kept, first, padded.lengths);
}

// Calls visit(a scalar's index in the frames, its index in the signals, the window's value) for all that no padding
// holds.
template <class Visit>
void for_each_framed_scalar(const Problem& problem, const Framing& frames, const Visit& visit) {
  const std::size_t parts = problem.kind == Kind::c2c ? 2 : 1, length = problem.lengths[0];
  for (std::size_t frame = 0; frame < problem.batch * frames.count; ++frame) {
    for (std::size_t n = 0; n < length; ++n) {
      const std::size_t time = frame % frames.count * frames.hop + n - frames.padding;  // Before the start it wraps.
      for (std::size_t part = 0; time < frames.samples && part < parts; ++part) {
        visit((frame * length + n) * parts + part, (frame / frames.count * frames.samples + time) * parts + part,
              frames.window[n]);
      }
    }
  }
}

template <class Wide>
std::vector<Wide> cut_into_frames(const Problem& problem, const Framing& frames, const std::vector<Wide>& signals) {
  std::vector<Wide> pieces(problem.batch * frames.count * problem.input_scalars());
  for_each_framed_scalar(problem, frames,
                         [&](std::size_t to, std::size_t from, Wide weight) { pieces[to] = weight * signals[from]; });
  return pieces;
}

// As in SciPy, a sample that next to no window reaches is left undivided.
constexpr double least_divisor = 1e-10;

template <class Wide>
std::vector<Wide> overlap_added(const Problem& problem, const Framing& frames, const std::vector<Wide>& pieces) {
  std::vector<Wide> sums(problem.batch * frames.samples * (problem.kind == Kind::c2c ? 2 : 1)), squares(sums.size());
  for_each_framed_scalar(problem, frames, [&](std::size_t from, std::size_t to, Wide weight) {
    sums[to] += weight * pieces[from];
    squares[to] += weight * weight;
  });
  for (std::size_t i = 0; i < sums.size(); ++i)
    if (squares[i] > least_divisor) sums[i] /= squares[i];
  return sums;
}

template <class Wide>
std::vector<Wide> transformed(const Problem& problem, const Stages& stages, std::vector<Wide> values) {
  if (stages.filters) return convolved(problem, *stages.filters, values);
  if (stages.trig) {
    trig_transform_by_fftw(problem, *stages.trig - CLFFT_DCT_I, values.data());
    return values;
  }
  const auto& frames = stages.frames;
  const Problem each = problem.with_batch(problem.batch * (frames ? frames->count : 1));
  if (frames && frames->side == CLFFT_INPUT) values = cut_into_frames(problem, *frames, values);
  if (stages.centred && problem.backward()) values = recentred(problem, values);
  values = reference(each, std::move(values));
  if (stages.centred && !problem.backward()) values = recentred(problem, values);
  if (frames && frames->side == CLFFT_OUTPUT) values = overlap_added(problem, *frames, values);
  return values;
}

}  // namespace

// A frame has the signal's power times the window's mean square. Where the squares sum to S, errors of power e in the
// frames leave one of e / S.
double overlap_add_condition(const Problem& problem, const Framing& frames) {
  std::vector<double> squares(frames.samples * (problem.kind == Kind::c2c ? 2 : 1));
  for_each_framed_scalar(problem.with_batch(1), frames,
                         [&](std::size_t, std::size_t to, double weight) { squares[to] += weight * weight; });
  double of_frames = 0, of_errors = 0;
  for (const double weight : frames.window) of_frames += weight * weight / static_cast<double>(frames.window.size());
  for (const double sum : squares) of_errors += sum > least_divisor ? 1 / sum : 0;
  return std::sqrt(of_frames * of_errors / static_cast<double>(squares.size()));
}

std::vector<std::size_t> filtered_lengths(const std::vector<std::size_t>& lengths, const Filters& filters) {
  Lengths kept = lengths;
  for (std::size_t axis = 0; axis < kept.size(); ++axis) {
    if (filters.mode == CLFFT_LINEAR_FULL) kept[axis] += filters.lengths[axis] - 1;
    if (filters.mode == CLFFT_LINEAR_VALID) kept[axis] -= filters.lengths[axis] - 1;
  }
  return kept;
}

template <class Wide>
std::vector<Wide> reference(const Problem& problem, const Stages& stages, double scale, std::vector<Wide> input) {
  std::vector<Wide> values = transformed(problem, stages, std::move(input));
  for (Wide& value : values) value *= scale;
  if (stages.measure == Measure::value) return values;
  const std::size_t parts = stages.keeps_real(problem) ? 1 : 2;
  std::vector<Wide> powers(values.size() / parts);
  for (std::size_t i = 0; i < values.size(); ++i) powers[i / parts] += values[i] * values[i];
  return powers;
}

template std::vector<double> reference(const Problem&, const Stages&, double, std::vector<double>);
template std::vector<long double> reference(const Problem&, const Stages&, double, std::vector<long double>);

}  // namespace clfft::client
