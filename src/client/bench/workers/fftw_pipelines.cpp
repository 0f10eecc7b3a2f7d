// The pipelines as plain loops around FFTW. Each thread takes a share of the frames, and does all the steps to one
// before it takes the next, so that nothing in between leaves its cache.
#include <algorithm>
#include <boost/align/aligned_allocator.hpp>
#include <cstdint>
#include <utility>

#include "bench/workers/call.hpp"
#include "bench/workers/fastest.hpp"
#include "bench/workers/peer_pipelines.hpp"
#include "references/fftw.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

using std::size_t;

// Zeros, aligned for any vector.
template <class Real>
class Row {
 public:
  explicit Row(size_t scalars) : values_(scalars), data_(values_.data()) {}
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  ~Row() = default;

  [[nodiscard]] Real* data() const { return data_; }
  Real& operator[](size_t index) const { return data_[index]; }

 private:
  std::vector<Real, boost::alignment::aligned_allocator<Real, 64>> values_;
  Real* data_;
};

// One transform, out of place, between rows that may lie at any multiple of `pitch` scalars in an array.
template <class Real>
FftwPlan<Real> row_plan(const Problem& problem, size_t pitch = 0) {
  constexpr size_t fftw_alignment = 16;
  const Row<Real> input(problem.input_scalars()), output(problem.output_scalars());
  return {
      problem, input.data(), output.data(), {.measure = true, .unaligned = pitch * sizeof(Real) % fftw_alignment != 0}};
}

// FFTW chooses its vectors when it runs, and so the loops around it do too.
#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx2,fma")]] void with_avx2(const Work& work) {
  work();
}
#endif

// Calls work(thread, first, end) for each thread's share of `count` items.
template <class Work>
void in_shares(size_t count, unsigned threads, const Work& work) {
  const auto take_share = [&](size_t thread) {
    const auto share = [&] { work(thread, count * thread / threads, count * (thread + 1) / threads); };
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2(share);
#endif
    share();
  };
  for_each_in_parallel(threads, take_share, threads);
}

template <class Work>
std::unique_ptr<Routine> shared_out(size_t count, unsigned threads, Work work) {
  return std::make_unique<Call>([count, threads, work = std::move(work)] {
    in_shares(count, threads, [&](size_t /*thread*/, size_t first, size_t end) { work(first, end); });
  });
}

template <class Real>
void multiply(Real* __restrict values, const Real* __restrict factors, size_t count) {
  for (size_t i = 0; i < 2 * count; i += 2) {
    const Real real = values[i], imaginary = values[i + 1];
    values[i] = real * factors[i] - imaginary * factors[i + 1];
    values[i + 1] = real * factors[i + 1] + imaginary * factors[i];
  }
}

// Gives a function that calls take(frame, spectrum) for a range of frames.
template <class Real>
auto spectra_of(const Framed& job, bool without_mean) {
  return [&job, without_mean, window = narrowed<Real>(job.window()),
          plan = row_plan<Real>(job.transforms(Kind::r2c, 1))](size_t first, size_t end, const auto& take) {
    const size_t length = job.length;
    const Row<Real> frame(length), spectrum(2 * job.bins());
    for (size_t number = first; number < end; ++number) {
      const Real* const samples = pointer_to<Real>(job.input) + number * job.hop;
      Real mean = 0;
      if (without_mean) {
#pragma omp simd reduction(+ : mean) simdlen(32)
        for (size_t n = 0; n < length; ++n) mean += samples[n];
        mean /= static_cast<Real>(length);
      }
      for (size_t n = 0; n < length; ++n) frame[n] = window[n] * (samples[n] - mean);
      plan.execute(frame.data(), spectrum.data());
      take(number, spectrum.data());
    }
  };
}

template <class Real>
Real power_at(const Real* spectrum, size_t bin) {
  return spectrum[2 * bin] * spectrum[2 * bin] + spectrum[2 * bin + 1] * spectrum[2 * bin + 1];
}

template <class Real>
std::unique_ptr<Routine> loops_for(const Spectrogram& job, unsigned threads) {
  return shared_out(job.frames, threads, [&job, spectra = spectra_of<Real>(job, false)](size_t first, size_t end) {
    spectra(first, end, [&, bins = job.bins()](size_t frame, const Real* spectrum) {
      Real* const powers = pointer_to<Real>(job.output) + frame * bins;
      for (size_t k = 0; k < bins; ++k) powers[k] = power_at(spectrum, k);
    });
  });
}

// Runs of frames are summed apart, since one long sum would lose digits.
template <class Real>
std::unique_ptr<Routine> loops_for(const Welch& job, unsigned threads) {
  return std::make_unique<Call>([&job, threads, spectra = spectra_of<Real>(job, job.without_mean)] {
    constexpr size_t run = 256;
    const size_t bins = job.bins();
    std::vector<double> totals(threads * bins);
    in_shares(job.frames, threads, [&](size_t thread, size_t first, size_t end) {
      for (; first < end; first += run) {
        const Row<Real> sums(bins);
        spectra(first, std::min(end, first + run), [&](size_t /*frame*/, const Real* spectrum) {
          for (size_t k = 0; k < bins; ++k) sums[k] += power_at(spectrum, k);
        });
        for (size_t k = 0; k < bins; ++k) totals[thread * bins + k] += sums[k];
      }
    });
    for (size_t i = totals.size(); i-- > bins;) totals[i - bins] += totals[i];
    std::copy_n(totals.begin(), bins, pointer_to<Real>(job.output));
  });
}

// What multiplies the sums of the frames in one hop.
template <class Real>
std::vector<Real> hop_weights(const Resynthesis& job, const std::vector<Real>& window, size_t number) {
  std::vector<Real> weights;
  for (size_t time = number * job.hop; time < (number + 1) * job.hop; ++time) {
    Real squares = 0;
    for (auto [frame, end] = job.frames_at(time); frame < end; ++frame)
      squares += window[time - frame * job.hop] * window[time - frame * job.hop];
    weights.push_back(1 / (squares * static_cast<Real>(job.length)));
  }
  return weights;
}

// A thread makes a range of hops, and starts with the earlier frames that reach into it. After each frame the first hop
// of the sums is complete. FFTW overwrites a spectrum, so it gets a copy.
template <class Real>
std::unique_ptr<Routine> loops_for(const Resynthesis& job, unsigned threads) {
  const size_t length = job.length, hop = job.hop, scalars = 2 * job.bins(), reach = (length - 1) / hop;
  const size_t stop = job.lead() + job.output_scalars;
  const std::vector<Real> window = narrowed<Real>(job.window());
  const auto work = [=, &job, inner = hop_weights(job, window, reach),
                     plan = row_plan<Real>(job.transforms(Kind::c2r, 1))](size_t first, size_t end) {
    const Row<Real> spectrum(scalars), frame(length), both(2 * (length + hop));
    Real *sums = both.data(), *earlier = sums + length + hop;
    for (size_t number = first - std::min(first, reach); number < end; ++number) {
      if (number < job.frames) {
        std::copy_n(pointer_to<Real>(job.input) + number * scalars, scalars, spectrum.data());
        plan.execute(spectrum.data(), frame.data());
      } else {
        std::fill_n(frame.data(), length, 0);
      }
      std::swap(sums, earlier);
      for (size_t n = 0; n < length; ++n) sums[n] = earlier[n + hop] + window[n] * frame[n];
      if (number < first) continue;
      const bool is_inner = number >= reach && number < job.frames;
      const std::vector<Real> outer = is_inner ? std::vector<Real>() : hop_weights(job, window, number);
      const Real* const weights = is_inner ? inner.data() : outer.data();
      Real* const signal = pointer_to<Real>(job.output);
      const size_t start = number * hop, lead = job.lead(), last = std::min(hop, stop - start);
      for (size_t n = lead - std::min(lead, start); n < last; ++n) signal[start + n - lead] = weights[n] * sums[n];
    }
  };
  return shared_out((stop + hop - 1) / hop, threads, work);
}

// Each row of samples is converted once, into a ring. The weights are repeated for the two parts of a sample.
template <class Real>
std::unique_ptr<Routine> loops_for(const Channeliser& job, unsigned threads) {
  const size_t width = 2 * job.channels, taps = job.taps;
  std::vector<Real> weights;
  for (const double weight : job.weights()) weights.insert(weights.end(), 2, static_cast<Real>(weight));
  const auto work = [=, &job, plan = row_plan<Real>(job.transforms(1), width)](size_t first, size_t end) {
    const Row<Real> ring(taps * width), sums(width);
    for (size_t row = first; first < end && row < end + taps - 1; ++row) {
      std::copy_n(pointer_to<std::int8_t>(job.input) + row * width, width, &ring[row % taps * width]);
      if (row + 1 < first + taps) continue;
      const size_t frame = row + 1 - taps;
      std::fill_n(sums.data(), width, 0);
      for (size_t tap = 0; tap < taps; ++tap) {
        const Real *const samples = &ring[(frame + tap) % taps * width], *const factors = &weights[tap * width];
        for (size_t i = 0; i < width; ++i) sums[i] += factors[i] * samples[i];
      }
      plan.execute(sums.data(), pointer_to<Real>(job.output) + frame * width);
    }
  };
  return shared_out(job.frames, threads, work);
}

// Gives a function that convolves one row circularly, by way of a spare one.
template <class Real>
auto circular_filter(const Filtering& job, size_t length, std::vector<Real> spectra) {
  return [length, spectra = std::move(spectra), forward = row_plan<Real>(job.transforms(length, 1), 2 * length),
          backward = row_plan<Real>(job.transforms(length, 1, true), 2 * length)](Real* from, Real* to, Real* spare,
                                                                                  size_t filter) {
    forward.execute(from, spare);
    multiply(spare, &spectra[2 * filter * length], length);
    backward.execute(spare, to);
  };
}

// Only the blocks at the ends are copied, to pad them.
template <class Real>
std::unique_ptr<Routine> loops_for(const LongFilter& job, unsigned threads, size_t block) {
  const size_t width = 2 * block, overlap = 2 * job.overlap(), step = width - overlap;
  const auto work = [=, &job, filter = circular_filter(job, block, narrowed<Real>(job.spectrum(0, block)))](
                        size_t first, size_t end) {
    const Row<Real> padded(width), spare(width), result(width);
    Real* const signal = pointer_to<Real>(job.input);
    for (size_t start = first * step; start < end * step; start += step) {
      const bool is_inside = start >= overlap && start + step <= job.input_scalars;
      for (size_t i = 0; !is_inside && i < width; ++i)
        padded[i] = start + i >= overlap && start + i - overlap < job.input_scalars ? signal[start + i - overlap] : 0;
      filter(is_inside ? signal + start - overlap : padded.data(), result.data(), spare.data(), 0);
      std::copy_n(&result[overlap], std::min(step, job.output_scalars - start), pointer_to<Real>(job.output) + start);
    }
  };
  return shared_out(job.blocks(block), threads, work);
}

template <class Real>
std::unique_ptr<Routine> loops_for(const FilterBank& job, unsigned threads) {
  const auto work = [&job, filter = circular_filter(job, job.length, narrowed<Real>(job.spectra()))](size_t first,
                                                                                                     size_t end) {
    const size_t width = 2 * job.length;
    const Row<Real> spare(width);
    for (size_t row = first; row < end; ++row) {
      filter(pointer_to<Real>(job.input) + row * width, pointer_to<Real>(job.output) + row * width, spare.data(),
             row % job.filters);
    }
  };
  return shared_out(job.rows, threads, work);
}

}  // namespace

std::unique_ptr<Routine> fftw_pipeline(const Operation& operation, Backend& backend, unsigned threads) {
  return plan_pipeline(operation, [&]<class Job, class Real>(const Job& job, Real) {
    if constexpr (std::is_same_v<Job, LongFilter>) {
      return fastest_of(job.block_lengths(), backend,
                        [&](size_t block) { return loops_for<Real>(job, threads, block); });
    } else {
      return loops_for<Real>(job, threads);
    }
  });
}

}  // namespace clfft::client::bench
