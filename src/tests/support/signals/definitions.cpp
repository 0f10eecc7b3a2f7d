// The stages as their documentation defines them: plain loops around FFTW, in long double.
#include <fftw3.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "support/signals/pipeline.hpp"

namespace clfft::test {
namespace {

using Number = Precise::value_type;

Count size_of(const Counts& shape) { return std::reduce(shape.begin(), shape.end(), Count{1}, std::multiplies()); }

Counts coordinates_in(const Counts& shape, Count index) {
  Counts at;
  for (const Count extent : shape) at.push_back(std::exchange(index, index / extent) % extent);
  return at;
}

// Element `at` of the result is the element to which `from` moves `at`, or zero if that lies outside.
Precise gathered(const Precise& values, const Counts& shape, const Counts& result_shape,
                 const std::function<void(Counts&)>& from) {
  Precise result(size_of(result_shape));
  for (Count i = 0; i < std::ssize(result); ++i) {
    Counts at = coordinates_in(result_shape, i);
    from(at);
    Count index = 0;
    for (std::size_t axis = shape.size(); axis-- > 0 && index >= 0;)
      index = at[axis] < 0 || at[axis] >= shape[axis] ? -1 : index * shape[axis] + at[axis];
    if (index >= 0) result[i] = values[index];
  }
  return result;
}

Counts whole_shape(const Pipeline& p, clfftSide side) {
  Counts shape = p.lengths;
  if (!p.is_real(side) && (p.is_real(CLFFT_INPUT) || p.is_real(CLFFT_OUTPUT))) shape[0] = shape[0] / 2 + 1;
  return shape;
}

// From a side as it is stored to all its elements in their natural order, or the other way.
Precise rearranged(const Pipeline& p, clfftSide side, const Precise& values, bool to_stored) {
  const Counts whole = whole_shape(p, side);
  Counts stored = whole;
  const bool cropped = p.bins > 0 && side == p.spectrum_side();
  if (cropped) stored[0] = p.bins;
  const bool centred = side == CLFFT_INPUT ? p.centred_input : p.centred_output;
  const std::size_t first = p.kind == Pipeline::Kind::complex || p.is_real(side) ? 0 : 1;
  return gathered(values, to_stored ? whole : stored, to_stored ? stored : whole, [&](Counts& at) {
    if (cropped && to_stored) at[0] += p.first_bin;
    for (std::size_t axis = first; centred && axis < at.size(); ++axis)
      at[axis] = (at[axis] + whole[axis] + (to_stored ? -1 : 1) * (whole[axis] / 2)) % whole[axis];
    if (cropped && !to_stored) at[0] -= p.first_bin;
  });
}

Precise by_fftw(Pipeline::Kind kind, const Counts& lengths, bool backward, Precise values) {
  const std::vector<int> n(lengths.rbegin(), lengths.rend());
  const int rank = static_cast<int>(n.size());
  const auto run = [](fftwl_plan plan) {
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
  };
  std::vector<long double> reals(size_of(lengths));
  if (kind != Pipeline::Kind::real_backward)
    std::ranges::transform(values, reals.begin(), [](Number z) { return z.real(); });
  auto* const complex = reinterpret_cast<fftwl_complex*>(values.data());
  if (kind == Pipeline::Kind::complex) {
    run(fftwl_plan_dft(rank, n.data(), complex, complex, backward ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE));
    return values;
  }
  if (kind == Pipeline::Kind::real_forward) {
    run(fftwl_plan_dft_r2c(rank, n.data(), reals.data(), complex, FFTW_ESTIMATE));
    values.resize(size_of(lengths) / lengths[0] * (lengths[0] / 2 + 1));
    return values;
  }
  const std::vector kinds(n.size(), FFTW_REDFT10);
  run(kind == Pipeline::Kind::cosine
          ? fftwl_plan_r2r(rank, n.data(), reals.data(), reals.data(), kinds.data(), FFTW_ESTIMATE)
          : fftwl_plan_dft_c2r(rank, n.data(), complex, reals.data(), FFTW_ESTIMATE));
  return {reals.begin(), reals.end()};
}

Precise transformed(const Pipeline& p, const Precise& input) {
  return rearranged(p, CLFFT_OUTPUT, by_fftw(p.kind, p.lengths, p.backward, rearranged(p, CLFFT_INPUT, input, false)),
                    true);
}

// Along one axis, for result k. It may lie outside the signal.
Count sample_under_tap(const Pipeline& p, std::size_t axis, Count k, Count tap) {
  const Count last = static_cast<Count>(p.filter.lengths[axis]) - 1, length = p.lengths[axis];
  Count n = p.filter.correlate ? k + tap : k - tap;
  if (p.filter.mode == CLFFT_CIRCULAR) return (n + length) % length;
  if (p.filter.mode == CLFFT_LINEAR_SAME) n += last / 2;
  if (p.filter.mode == CLFFT_LINEAR_VALID) n += last;
  return p.filter.correlate ? n - last : n;
}

Precise filtered(const Pipeline& p, const Precise& x, const Precise& h) {
  const Counts taps(p.filter.lengths.begin(), p.filter.lengths.end()), shape = p.shape(CLFFT_OUTPUT);
  std::vector<Counts> tap_places(h.size());
  for (Count i = 0; i < std::ssize(h); ++i) tap_places[i] = coordinates_in(taps, i);
  Precise y(size_of(shape));
  for (Count k = 0; k < std::ssize(y); ++k) {
    const Counts at = coordinates_in(shape, k);
    for (std::size_t i = 0; i < h.size(); ++i) {
      Count index = 0;
      for (std::size_t axis = shape.size(); axis-- > 0 && index >= 0;) {
        const Count n = sample_under_tap(p, axis, at[axis], tap_places[i][axis]), length = p.lengths[axis];
        index = n < 0 || n >= length ? -1 : index * length + n;
      }
      if (index >= 0) y[k] += x[index] * (p.filter.correlate ? conj(h[i]) : h[i]);
    }
  }
  return y;
}

Number extended_sample(const Frames& frames, const Precise& x, Count n) {
  const Count size = std::ssize(x), padding = static_cast<Count>(frames.padding);
  if (n >= 0 && n < size) return x[n];
  if (n >= size + padding || frames.ends == CLFFT_ENDS_ZERO) return 0;
  const Count end = n < 0 ? 0 : size - 1;
  if (frames.ends == CLFFT_ENDS_CONSTANT) return x[end];
  if (frames.ends == CLFFT_ENDS_WRAPPED) return x[(n + size) % size];
  return frames.ends == CLFFT_ENDS_ODD ? x[end] + x[end] - x[2 * end - n] : x[2 * end - n];
}

long double weight_at(const Frames& frames, Count n) { return frames.window.empty() ? 1 : frames.window[n]; }
Count start_of(const Frames& frames, Count f) {
  return f * static_cast<Count>(frames.hop) - static_cast<Count>(frames.padding);
}

Precise short_time_spectra(const Pipeline& p, const Frames& frames, const Precise& x) {
  Precise spectra;
  for (Count f = 0; f < p.frame_count(); ++f) {
    Precise samples(p.frame_length()), frame(p.lengths[0]);
    for (Count n = 0; n < std::ssize(samples); ++n) samples[n] = extended_sample(frames, x, start_of(frames, f) + n);
    const Number mean =
        frames.remove_mean ? std::reduce(samples.begin(), samples.end()) / static_cast<long double>(samples.size()) : 0;
    for (Count n = 0; n < std::ssize(samples); ++n)
      frame[n % p.lengths[0]] += (samples[n] - mean) * weight_at(frames, n);
    std::ranges::copy(transformed(p, frame), std::back_inserter(spectra));
  }
  return spectra;
}

Precise overlap_added(const Pipeline& p, const Frames& frames, const Precise& spectra) {
  Precise signal(frames.samples);
  std::vector<long double> squares(frames.samples);
  const Count bins = p.shape(CLFFT_INPUT)[0];
  for (Count f = 0; f < p.frame_count(); ++f) {
    const Precise frame = transformed(p, {spectra.begin() + f * bins, spectra.begin() + (f + 1) * bins});
    for (Count n = 0; n < p.frame_length(); ++n)
      if (const Count at = start_of(frames, f) + n; at >= 0 && at < std::ssize(signal)) {
        signal[at] += frame[n] * weight_at(frames, n);
        squares[at] += weight_at(frames, n) * weight_at(frames, n);
      }
  }
  for (std::size_t n = 0; n < signal.size() && !frames.plain_sum; ++n) signal[n] /= squares[n];
  return signal;
}

Precise powers_of(const Pipeline& p, const Power& power, const Precise& results) {
  const Counts shape = p.shape(CLFFT_OUTPUT);
  Precise sums(size_of(shape));
  for (Count i = 0; i < std::ssize(results); ++i) {
    const Count row = i / shape[0], bin = i % shape[0], k = bin + p.first_bin;
    const long double value = power.magnitude ? abs(results[i]) : norm(results[i]);
    sums[row / std::max<cl_ulong>(power.group, 1) * shape[0] + bin] +=
        power.one_sided && k > 0 && 2 * k < p.lengths[0] ? 2 * value : value;
  }
  for (Number& sum : sums) sum = std::max<long double>(sum.real(), power.decibels ? power.floor : 0);
  return sums;
}

}  // namespace

Precise defined_result(const Pipeline& p, const Precise& input, const Precise& filter) {
  Precise result;
  if (p.frames)
    result = p.overlap_add ? overlap_added(p, *p.frames, input) : short_time_spectra(p, *p.frames, input);
  else
    result = p.is_filter() ? filtered(p, input, filter) : transformed(p, input);
  for (Number& value : result) value *= p.scale * (p.pre != Pipeline::Hook::none ? 2 : 1);
  return p.power ? powers_of(p, *p.power, result) : result;
}

Precise sound_input(const Pipeline& p, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  const auto drawn = [&](const Counts& shape, bool real) {
    const auto part = [&] { return static_cast<long double>(engine() >> 11U) * 0x1p-52L - 0.875L; };
    Precise values(size_of(shape));
    for (Number& value : values) value = {part(), real ? 0 : part()};
    return values;
  };
  // With several axes, half of a spectrum has a symmetry of its own.
  if (p.kind == Pipeline::Kind::real_backward && p.lengths.size() > 1)
    return rearranged(p, CLFFT_INPUT, by_fftw(Pipeline::Kind::real_forward, p.lengths, false, drawn(p.lengths, true)),
                      true);
  return drawn(p.shape(CLFFT_INPUT), p.is_real(CLFFT_INPUT));
}

}  // namespace clfft::test
