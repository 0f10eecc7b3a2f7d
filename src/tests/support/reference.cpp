#include "support/reference.hpp"

#include <fftw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <numeric>
#include <random>
#include <stdexcept>

namespace clfft::test {
namespace {

template <class T>
struct Fftw;

#define CLFFT_BIND_FFTW(T, prefix)                            \
  template <>                                                 \
  struct Fftw<T> {                                            \
    using Complex = prefix##_complex;                         \
    static constexpr auto c2c = prefix##_plan_guru64_dft;     \
    static constexpr auto r2c = prefix##_plan_guru64_dft_r2c; \
    static constexpr auto c2r = prefix##_plan_guru64_dft_c2r; \
    static constexpr auto r2r = prefix##_plan_guru64_r2r;     \
    static constexpr auto execute = prefix##_execute;         \
    static constexpr auto destroy = prefix##_destroy_plan;    \
  }
CLFFT_BIND_FFTW(float, fftwf);
CLFFT_BIND_FFTW(double, fftw);
CLFFT_BIND_FFTW(long double, fftwl);

template <class T>
using Array = std::vector<std::complex<T>>;

// Where the elements of a window lie in `items` packed arrays of a shape.
Counts positions(const Window& window, const Counts& shape, Count items) {
  Counts extents = window.count;
  extents.push_back(items);
  Counts strides = packed_strides(shape);
  strides.push_back(product(shape));
  const Count origin = std::inner_product(window.first.begin(), window.first.end(), strides.begin(), Count{0});
  Counts offsets = offsets_of(extents, strides);
  for (Count& offset : offsets) offset += origin;
  return offsets;
}

template <class T>
Array<T> zero_padded(const Values& values, const Window& window, const Counts& shape) {
  const Count items = std::ssize(values) / product(window.count);
  Array<T> array(static_cast<std::size_t>(product(shape) * items));
  auto value = values.begin();
  for (const Count at : positions(window, shape, items)) array.begin()[at] = std::complex<T>(*value++);
  return array;
}

template <class T>
Array<T> cropped(const Array<T>& array, const Window& window, const Counts& shape, T scale) {
  const Counts kept = positions(window, shape, std::ssize(array) / product(shape));
  Array<T> values(kept.size());
  std::ranges::transform(kept, values.begin(), [&](Count at) { return array.begin()[at] * scale; });
  return values;
}

// FFTW's unscaled transform of packed arrays. Real data lies in the real parts, hence a stride of two scalars.
template <class T>
Array<T> transformed(const Problem& problem, clfftDirection direction, Array<T> input) {
  const Counts in_shape = problem.shape(CLFFT_INPUT);
  const Counts out_shape = problem.shape(CLFFT_OUTPUT);
  const Count items = std::ssize(input) / product(in_shape);
  Array<T> output(static_cast<std::size_t>(product(out_shape) * items));

  constexpr std::array r2r_kinds{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                 FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  const Count in_unit = problem.is_real(CLFFT_INPUT) ? 2 : 1;
  const Count out_unit = problem.is_real(CLFFT_OUTPUT) ? 2 : 1;
  std::vector<fftw_iodim64> dims;
  std::vector<fftw_r2r_kind> kinds;
  for (std::size_t axis = in_shape.size(); axis-- > 0;) {  // FFTW halves its last axis
    dims.push_back(
        {problem.lengths[axis], packed_strides(in_shape)[axis] * in_unit, packed_strides(out_shape)[axis] * out_unit});
    if (problem.kind == Kind::trig) kinds.push_back(r2r_kinds.at(problem.trig_kinds[axis] - CLFFT_DCT_I));
  }
  const fftw_iodim64 batch{items, product(in_shape) * in_unit, product(out_shape) * out_unit};

  using F = Fftw<T>;
  const auto rank = static_cast<int>(dims.size());
  auto* const in = reinterpret_cast<typename F::Complex*>(input.data());
  auto* const out = reinterpret_cast<typename F::Complex*>(output.data());
  const auto plan = [&] {
    if (problem.kind == Kind::r2c) return F::r2c(rank, dims.data(), 1, &batch, *in, out, FFTW_ESTIMATE);
    if (problem.kind == Kind::c2r) return F::c2r(rank, dims.data(), 1, &batch, in, *out, FFTW_ESTIMATE);
    if (problem.kind == Kind::trig) return F::r2r(rank, dims.data(), 1, &batch, *in, *out, kinds.data(), FFTW_ESTIMATE);
    return F::c2c(rank, dims.data(), 1, &batch, in, out, direction, FFTW_ESTIMATE);
  }();
  if (plan == nullptr) throw std::runtime_error("FFTW has no plan for the problem");
  F::execute(plan);
  F::destroy(plan);
  return output;
}

// By the convolution theorem, at a period that holds the whole linear result.
template <class T>
Array<T> filtered(const Problem& problem, const Values& input) {
  const Filter& filter = problem.filter;
  const bool linear = filter.mode != CLFFT_CIRCULAR;
  Counts period = problem.lengths;
  Window kept = problem.window(CLFFT_OUTPUT);
  for (std::size_t axis = 0; linear && axis < period.size(); ++axis) {
    const Count overhang = filter.lengths[axis] - 1;
    period[axis] += overhang;
    if (filter.mode != CLFFT_LINEAR_FULL) kept.first[axis] = filter.mode == CLFFT_LINEAR_SAME ? overhang / 2 : overhang;
  }

  Values taps = filter_values(problem);
  if (filter.correlate && linear) {  // a convolution with the mirrored conjugate
    std::ranges::reverse(taps);
    for (auto& tap : taps) tap = std::conj(tap);
  }
  const Problem fourier = c2c(period);
  const Counts origin(period.size());
  const Array<T> response = transformed(fourier, CLFFT_FORWARD, zero_padded<T>(taps, {origin, filter.lengths}, period));
  Array<T> spectrum = transformed(fourier, CLFFT_FORWARD, zero_padded<T>(input, {origin, problem.lengths}, period));
  for (std::size_t i = 0; i < spectrum.size(); ++i) {
    const std::complex<T> gain = response[i % response.size()];
    spectrum[i] *= filter.correlate && !linear ? std::conj(gain) : gain;
  }
  const T scale = static_cast<T>(problem.scale_of(CLFFT_FORWARD)) / static_cast<T>(product(period));
  Array<T> result = cropped(transformed(fourier, CLFFT_BACKWARD, spectrum), kept, period, scale);
  if (problem.kind == Kind::real_filter) std::ranges::for_each(result, [](auto& value) { value.imag(0); });
  return result;
}

template <class T>
Array<T> reference(const Problem& problem, clfftDirection direction, const Values& input) {
  static std::mutex planner;  // FFTW's is not thread-safe
  const std::scoped_lock lock(planner);
  if (problem.is_filter()) return filtered<T>(problem, input);
  const Array<T> whole =
      transformed(problem, direction, zero_padded<T>(input, problem.window(CLFFT_INPUT), problem.shape(CLFFT_INPUT)));
  return cropped(whole, problem.window(CLFFT_OUTPUT), problem.shape(CLFFT_OUTPUT),
                 static_cast<T>(problem.scale_of(direction)));
}

Counts coordinates(Count index, const Counts& extents) {
  Counts result;
  for (const Count extent : extents) {
    result.push_back(index % extent);
    index /= extent;
  }
  return result;
}

template <class T>
Deviation compared(const Array<T>& expected, const Values& output, const Counts& extents) {
  if (expected.size() != output.size()) throw std::runtime_error("the result has the wrong number of elements");
  Deviation result;
  for (const auto& value : expected) result.signal_squared += static_cast<double>(std::norm(value));
  const double plainly_wrong = 1e-4 * result.signal_squared / static_cast<double>(expected.size());
  constexpr int most_shown = 8;
  Count wrong = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const auto error = static_cast<double>(std::norm(expected[i] - std::complex<T>(output[i])));
    result.error_squared += error;
    if (error <= plainly_wrong || wrong++ >= most_shown) continue;
    result.outliers += fmt::format("  [{}] is ({:.6g}, {:.6g}), not ({:.6g}, {:.6g})\n",
                                   fmt::join(coordinates(static_cast<Count>(i), extents), ","), output[i].real(),
                                   output[i].imag(), expected[i].real(), expected[i].imag());
  }
  if (wrong > 0) result.outliers += fmt::format("  {} of {} elements are plainly wrong\n", wrong, expected.size());
  return result;
}

}  // namespace

Deviation& Deviation::operator+=(const Deviation& other) {
  error_squared += other.error_squared;
  signal_squared += other.signal_squared;
  if (outliers.empty()) outliers = other.outliers;
  return *this;
}

double Deviation::relative() const { return error_squared == 0 ? 0 : std::sqrt(error_squared / signal_squared); }

Deviation deviation(const Problem& problem, clfftDirection direction, const Values& input, const Values& output) {
  const Counts extents = problem.extents(CLFFT_OUTPUT);
  if (problem.is_double) return compared(reference<long double>(problem, direction, input), output, extents);
  return compared(reference<double>(problem, direction, input), output, extents);
}

Values fftw_result(const Problem& problem, clfftDirection direction, const Values& input) {
  if (problem.is_double) return reference<double>(problem, direction, input);
  const Array<float> result = reference<float>(problem, direction, input);
  return {result.begin(), result.end()};
}

Values random_values(Count count, bool real, bool is_double, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto draw = [&] { return is_double ? uniform(engine) : static_cast<float>(uniform(engine)); };
  Values values(static_cast<std::size_t>(count));
  for (auto& value : values) value = {draw(), real ? 0 : draw()};
  return values;
}

Values filter_values(const Problem& problem) {
  constexpr std::uint64_t seed = 0xF117E5;
  return random_values(product(problem.filter.lengths), problem.kind == Kind::real_filter, problem.is_double, seed);
}

}  // namespace clfft::test
