/** @file
 * A C++17 interface over the C headers, whose rules it keeps. Plans own their handles, and failures throw.
 *
 *     clfft::Fft plan(context, {1024});
 *     plan.forward(queue, buffer);
 *
 * OpenCL objects are passed as plain handles, and stay the caller's. The other operators are in clFFT.ops.hpp, the
 * job queue in clFFT.jobs.hpp, and CUDA's pointers and streams in clFFT.cuda.hpp.
 */
#ifndef CLFFT_HPP
#define CLFFT_HPP

#include <cstddef>
#include <utility>
#include <vector>

#include "clFFT.cuda.hpp"
#include "clFFT.jobs.hpp"
#include "clFFT.ops.hpp"
#include "clFFT.plan.hpp"

namespace clfft {

// NOLINTBEGIN(readability-redundant-member-init): with `= {}`, callers can leave fields out and get no warning.

/** See clfftFilter. */
struct Filter {
  Buffer values;                            /**< Packed, X fastest. */
  Sizes lengths;                            /**< One for each axis. */
  clfftLayout layout = CLFFT_REAL;          /**< Of the filter and the signal. */
  clfftFilterMode mode = CLFFT_LINEAR_SAME; /**< Which part of the result is kept. */
  bool correlate = false;                   /**< Correlate, and do not convolve. */
  cl_ulong bank_axes = 0;                   /**< Bit i: each index of batch axis i has its own filter. */
  bool at_enqueue = false;                  /**< The values come with each run, in Operands::filter. */
};

/** See clfftFrames. */
struct Frames {
  cl_ulong samples = 0;             /**< Of one signal. */
  cl_ulong hop = 0;                 /**< Between the starts of frames. */
  std::vector<double> window = {};  /**< Its size is the frame's length. None for ones, and the longest frame. */
  cl_ulong padding = 0;             /**< Samples before the signal, and after it. */
  clfftEnds ends = CLFFT_ENDS_ZERO; /**< What they hold. */
  bool remove_mean = false;         /**< Of each frame, before the window. */
  cl_uint taps = 1;                 /**< More make a polyphase channeliser. */
  cl_ulong count = 0;               /**< Of frames; 0 for all that fit. */
  cl_ulong distance = 0;            /**< Between spectra; 0 if each follows the last. */
  bool plain_sum = false;           /**< Overlap-add does not divide by the squared windows. */
};

/** See clfftPower. */
struct Power {
  bool magnitude = false; /**< |X|, and not its square. */
  bool one_sided = false; /**< Bins that stand for their mirror images too count twice. */
  cl_ulong group = 0;     /**< The frames in one sum, or CLFFT_ALL_FRAMES; 0 for no sums. */
  bool decibels = false;  /**< Of the result so far. */
  double floor = 0;       /**< The least value whose decibels are taken. */
};

/** All that one transform can be given. See clfftOperands. */
struct Operands {
  Buffer input;                             /**< The input, or its first plane. */
  Buffer output = {};                       /**< Likewise; none in place. */
  clfftDirection direction = CLFFT_FORWARD; /**< Of a complex transform. */
  Buffer input_imaginary = {};              /**< The second plane of a planar input. */
  Buffer output_imaginary = {};             /**< The second plane of a planar output. */
  Buffer scratch = {};                      /**< None for the plan to keep its own. */
  cl_ulong batch = 0;                       /**< In place of the plan's own count, unless 0. */
  Buffer filter = {};                       /**< For a plan whose Filter is given at enqueue. */
};

// NOLINTEND(readability-redundant-member-init)

/** A Fourier, cosine or sine transform, or a convolution. Each setter is the C call of like name. */
class Fft : public Plan {
 public:
  /** A complex transform of a packed array: in place, in single precision, scaled by 1/N backward. */
  Fft(cl_context context, const Sizes& lengths) : Fft(packed(context, lengths, lengths, lengths)) {}

  /** See clfftCreatePlanFromAxes(). */
  [[nodiscard]] static Fft from_axes(cl_context context, const std::vector<clfftAxis>& axes,
                                     const std::vector<clfftAxis>& batch_axes = {}) {
    clfftPlanHandle plan = 0;
    check(
        clfftCreatePlanFromAxes(&plan, context, count_of(axes), axes.data(), count_of(batch_axes), batch_axes.data()));
    return Fft(plan);
  }

  /** @name Out of place, with both sides packed
   * @{ */

  /** Real data to X/2 + 1 bins a row. */
  [[nodiscard]] static Fft real_forward(cl_context context, const Sizes& lengths) {
    Fft plan = packed(context, lengths, lengths, halved(lengths));
    return std::move(plan.set_placement(CLFFT_OUTOFPLACE).set_layout(CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
  }

  /** X/2 + 1 bins a row to real data. */
  [[nodiscard]] static Fft real_backward(cl_context context, const Sizes& lengths) {
    Fft plan = packed(context, lengths, halved(lengths), lengths);
    return std::move(plan.set_placement(CLFFT_OUTOFPLACE).set_layout(CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL));
  }

  /** A cosine or sine transform, of one kind for each axis. */
  [[nodiscard]] static Fft trigonometric(cl_context context, const Sizes& lengths,
                                         const std::vector<clfftTrigKind>& kinds) {
    return std::move(Fft(context, lengths).set_placement(CLFFT_OUTOFPLACE).set_trig_kinds(kinds));
  }

  /** Filters signals of these lengths. The filter's mode fixes those of the output. */
  [[nodiscard]] static Fft convolution(cl_context context, const Sizes& lengths, const Filter& filter) {
    expect_one_per_axis(filter.lengths.size(), lengths.size(), "filter lengths");
    Sizes output = lengths;
    for (std::size_t axis = 0; axis < output.size(); ++axis) {
      if (filter.mode == CLFFT_LINEAR_FULL) output[axis] += filter.lengths[axis] - 1;
      if (filter.mode == CLFFT_LINEAR_VALID) output[axis] -= filter.lengths[axis] - 1;
    }
    return std::move(packed(context, lengths, lengths, output).set_placement(CLFFT_OUTOFPLACE).set_filter(filter));
  }

  /** Signals to the spectra of their frames. `signal` is CLFFT_REAL, which gives length / 2 + 1 bins a frame, or a
   * complex layout.
   */
  [[nodiscard]] static Fft stft(cl_context context, cl_ulong length, const Frames& frames,
                                clfftLayout signal = CLFFT_REAL) {
    return std::move(framed(context, length, CLFFT_INPUT, frames, signal).pack_frames(CLFFT_INPUT, frames, signal));
  }

  /** The inverse of stft(), by overlap-add. Run it with backward(). */
  [[nodiscard]] static Fft istft(cl_context context, cl_ulong length, const Frames& frames,
                                 clfftLayout signal = CLFFT_REAL) {
    return std::move(framed(context, length, CLFFT_OUTPUT, frames, signal).pack_frames(CLFFT_OUTPUT, frames, signal));
  }

  /** The power of stft(). With sums over groups of frames, that is Welch's method or a spectrometer. */
  [[nodiscard]] static Fft spectrogram(cl_context context, cl_ulong length, const Frames& frames,
                                       const Power& power = {}, clfftLayout signal = CLFFT_REAL) {
    return std::move(
        framed(context, length, CLFFT_INPUT, frames, signal).set_power(power).pack_frames(CLFFT_INPUT, frames, signal));
  }
  /** @} */

  /** An unbaked plan with the same settings. */
  [[nodiscard]] Fft copy(cl_context context) const { return Fft(copied(context)); }

  /** @name Setters
   * @{ */
  Fft& set_batch(std::size_t count) { return after(clfftSetPlanBatchSize(handle(), count)); }
  Fft& set_precision(clfftPrecision precision) { return after(clfftSetPlanPrecision(handle(), precision)); }
  Fft& set_layout(clfftLayout in, clfftLayout out) { return after(clfftSetLayout(handle(), in, out)); }
  Fft& set_placement(clfftResultLocation location) { return after(clfftSetResultLocation(handle(), location)); }
  Fft& set_distances(std::size_t in, std::size_t out) { return after(clfftSetPlanDistance(handle(), in, out)); }
  Fft& set_storage(clfftSide side, clfftStorage storage) { return after(clfftSetPlanStorage(handle(), side, storage)); }
  Fft& set_effort(clfftEffort effort) { return after(clfftSetPlanEffort(handle(), effort)); }

  Fft& set_transposed(bool transposed) {
    return after(clfftSetPlanTransposeResult(handle(), transposed ? CLFFT_TRANSPOSED : CLFFT_NOTRANSPOSE));
  }

  Fft& set_scale(clfftDirection direction, double scale) {
    return after(clfftSetPlanScaleDouble(handle(), direction, scale));
  }

  /** For up to three axes; from_axes() takes more. */
  Fft& set_strides(clfftSide side, const Sizes& strides) {
    std::vector<std::size_t> list(strides.begin(), strides.end());
    const clfftDim dim = list.size() < ENDDIMENSION ? static_cast<clfftDim>(list.size()) : ENDDIMENSION;
    return after((side == CLFFT_INPUT ? clfftSetPlanInStride : clfftSetPlanOutStride)(handle(), dim, list.data()));
  }

  /** No counts remove the window; no `first` means zeros. */
  Fft& set_window(clfftSide side, const Sizes& count, const Sizes& first = {}) {
    if (!first.empty()) expect_one_per_axis(first.size(), count.size(), "first elements");
    const cl_ulong* const start = first.empty() ? nullptr : first.data();
    return after(clfftSetPlanWindow(handle(), side, count_of(count), start, count.data()));
  }

  Fft& set_callback(clfftCallbackType type, const Callback& callback) {
    attach(type, callback);
    return *this;
  }

  Fft& set_trig_kinds(const std::vector<clfftTrigKind>& kinds) {
    return after(clfftSetPlanTrigKinds(handle(), count_of(kinds), kinds.data()));
  }

  Fft& set_filter(const Filter& filter) {
    clfftFilter descriptor{};
    descriptor.size = sizeof descriptor;
    descriptor.mode = filter.mode;
    descriptor.correlate = filter.correlate ? CL_TRUE : CL_FALSE;
    descriptor.layout = filter.layout;
    descriptor.rank = count_of(filter.lengths);
    descriptor.lengths = filter.lengths.data();
    descriptor.values = filter.values;
    descriptor.bankAxes = filter.bank_axes;
    descriptor.atEnqueue = filter.at_enqueue ? CL_TRUE : CL_FALSE;
    return after(clfftSetPlanFilter(handle(), &descriptor));
  }

  Fft& set_centred(clfftSide side, bool centred = true) {
    return after(clfftSetPlanCentred(handle(), side, centred ? CL_TRUE : CL_FALSE));
  }

  Fft& set_frames(clfftSide side, const Frames& frames) {
    clfftFrames descriptor{};
    descriptor.size = sizeof descriptor;
    descriptor.samples = frames.samples;
    descriptor.length = frames.window.size();
    descriptor.hop = frames.hop;
    descriptor.window = frames.window.empty() ? nullptr : frames.window.data();
    descriptor.padding = frames.padding;
    descriptor.count = frames.count;
    descriptor.distance = frames.distance;
    descriptor.ends = frames.ends;
    descriptor.taps = frames.taps;
    descriptor.removeMean = frames.remove_mean ? CL_TRUE : CL_FALSE;
    descriptor.plainSum = frames.plain_sum ? CL_TRUE : CL_FALSE;
    return after(clfftSetPlanFrames(handle(), side, &descriptor));
  }

  Fft& set_power(const Power& power = {}) {
    clfftPower descriptor{};
    descriptor.size = sizeof descriptor;
    descriptor.magnitude = power.magnitude ? CL_TRUE : CL_FALSE;
    descriptor.oneSided = power.one_sided ? CL_TRUE : CL_FALSE;
    descriptor.group = power.group;
    descriptor.decibels = power.decibels ? CL_TRUE : CL_FALSE;
    descriptor.floor = power.floor;
    return after(clfftSetPlanPower(handle(), &descriptor));
  }
  /** @} */

  /** See clfftGetPlanSpectrumCount(). */
  [[nodiscard]] cl_ulong spectrum_count() const {
    cl_ulong count = 0;
    check(clfftGetPlanSpectrumCount(handle(), &count));
    return count;
  }

  /** @name Running
   * None but profile() waits. An in-place plan needs no output, and only complex transforms heed the direction.
   * @{ */
  void forward(cl_command_queue queue, Buffer input, Buffer output = {}) const {
    enqueue(queue, {input, output, CLFFT_FORWARD});
  }

  void backward(cl_command_queue queue, Buffer input, Buffer output = {}) const {
    enqueue(queue, {input, output, CLFFT_BACKWARD});
  }

  void enqueue(cl_command_queue queue, const Operands& operands, const std::vector<cl_event>& wait_list = {},
               cl_event* done = nullptr) const {
    const clfftOperands descriptor = described(operands);
    check(clfftEnqueueOperands(handle(), queue, &descriptor, count_of(wait_list), wait_list.data(), done));
  }

  /** Runs one transform, and gives the seconds that each pass took on the device. */
  [[nodiscard]] std::vector<double> profile(cl_command_queue queue, const Operands& operands) const {
    bake(queue);
    std::vector<double> seconds(pass_count());
    const clfftOperands descriptor = described(operands);
    check(clfftProfileTransform(handle(), queue, &descriptor, count_of(seconds), seconds.data()));
    return seconds;
  }
  /** @} */

 private:
  explicit Fft(clfftPlanHandle owned) noexcept : Plan(owned) {}

  Fft& after(clfftStatus status) {
    check(status);
    return *this;
  }

  static Sizes halved(Sizes lengths) {
    if (!lengths.empty()) lengths[0] = lengths[0] / 2 + 1;
    return lengths;
  }

  static Fft packed(cl_context context, const Sizes& lengths, const Sizes& input, const Sizes& output) {
    std::vector<clfftAxis> axes;
    clfftAxis next{1, 1, 1};
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
      axes.push_back({lengths[axis], next.inStride, next.outStride});
      next.inStride *= input[axis];
      next.outStride *= output[axis];
    }
    return from_axes(context, axes, {next});
  }

  static Fft framed(cl_context context, cl_ulong length, clfftSide side, const Frames& frames, clfftLayout signal) {
    Fft plan(context, {length});
    const clfftLayout spectra = signal == CLFFT_REAL ? CLFFT_HERMITIAN_INTERLEAVED : signal;
    plan.set_layout(side == CLFFT_INPUT ? signal : spectra, side == CLFFT_INPUT ? spectra : signal);
    return std::move(plan.set_placement(CLFFT_OUTOFPLACE).set_frames(side, frames));
  }

  // Each signal follows the last, and so do its spectra.
  Fft& pack_frames(clfftSide side, const Frames& frames, clfftLayout signal) {
    std::size_t length = 0;
    check(clfftGetPlanLength(handle(), CLFFT_1D, &length));
    const cl_ulong bins = signal == CLFFT_REAL ? length / 2 + 1 : length;
    const auto samples = static_cast<std::size_t>(frames.samples);
    const auto spectra = static_cast<std::size_t>(spectrum_count() * (frames.distance != 0 ? frames.distance : bins));
    return side == CLFFT_INPUT ? set_distances(samples, spectra) : set_distances(spectra, samples);
  }

  static clfftOperands described(const Operands& operands) {
    clfftOperands descriptor{};
    descriptor.size = sizeof descriptor;
    descriptor.direction = operands.direction;
    descriptor.input[0] = operands.input;
    descriptor.input[1] = operands.input_imaginary;
    descriptor.output[0] = operands.output;
    descriptor.output[1] = operands.output_imaginary;
    descriptor.scratch = operands.scratch;
    descriptor.batch = operands.batch;
    descriptor.filter = operands.filter;
    return descriptor;
  }
};

}  // namespace clfft

#endif
