#include "api/fft_signal.hpp"

#include <algorithm>

#include "api/arguments.hpp"

namespace clfft::api {
namespace {

// Far above any memory, and small enough that sums of a few such numbers cannot overflow.
Count checked_samples(Count a, Count b, const char* what) {
  const std::optional<Count> product = base::exact_product(a, b);
  if (!product || *product > Count{1} << 48)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} are too many: {} times {} exceeds 2^48", what, a, b);
  return *product;
}

const FrameSettings& frames_in(const FftSettings& settings) {
  require(!settings.in.frames || !settings.out.frames, "only one side of a plan can have frames");
  if (settings.in.frames) return *settings.in.frames;
  if (settings.out.frames) return *settings.out.frames;
  throw Error(CLFFT_INVALID_PLAN, "the plan has no frames");
}

fft::Frames frames_of(const FftSettings& settings) {
  const FrameSettings& given = frames_in(settings);
  require(settings.lengths.size() == 1, "frames need a plan with one axis, and this has {}", settings.lengths.size());
  const Count longest = checked_samples(count_of(settings.lengths[0], "a length"), given.taps, "a frame's samples");
  const Count padded =
      checked_samples(given.samples, 1, "the samples") + checked_samples(given.padding, 2, "the padding's samples");
  fft::Frames frames;
  frames.length = given.length == 0 ? longest : given.length;
  require(frames.length <= longest, "a frame has {} samples, and a transform of length {} with {} taps takes {}",
          frames.length, settings.lengths[0], given.taps, longest);
  require(given.count > 0 || frames.length <= padded, "no frame of {} samples fits in {}, the padding included",
          frames.length, padded);
  frames.count = given.count > 0 ? given.count : (padded - frames.length) / given.hop + 1;
  checked_samples(frames.count, given.hop, "the frames");
  frames.hop = given.hop;
  frames.start = -given.padding;
  frames.margin = given.padding;
  frames.ends = given.ends;
  frames.removes_mean = given.removes_mean;
  frames.window = fft::listed(given.window);
  return frames;
}

Count group_of(const FftSettings& settings, const fft::Frames& frames) {
  const cl_ulong group = settings.out.power ? settings.out.power->group : 0;
  return static_cast<Count>(std::clamp<cl_ulong>(group, 1, frames.count));
}

void check_ends(const fft::Frames& frames, Count samples) {
  using enum fft::Ends;
  const Count most = frames.ends == wrapped ? samples : samples - 1;
  require(frames.ends == zero || frames.ends == constant || frames.margin <= most,
          "a padding of {} is more than a signal of {} samples can give with these ends, which is {}", frames.margin,
          samples, most);
}

fft::Frames for_overlap_add(const fft::Frames& frames, const FrameSettings& given) {
  require(frames.hop <= frames.length, "overlap-add would leave gaps: frames of {} samples begin {} apart",
          frames.length, frames.hop);
  const Count covered = (frames.count - 1) * frames.hop + frames.length + frames.start;
  require(given.samples <= covered, "the signal has {} samples, and its {} frames cover only {}", given.samples,
          frames.count, std::max<Count>(covered, 0));
  return given.plain_sum ? frames : inverted(frames, given.window);
}

}  // namespace

void add_power(fft::Problem& problem, const FftSettings& settings) {
  if (!settings.out.power) return;
  const clfftPower& power = *settings.out.power;
  require(!problem.in_place, "a plan that stores powers or magnitudes must be out of place");
  require(!settings.out.frames, "overlap-add cannot store powers or magnitudes");
  require(power.group == 0 || settings.in.frames, "sums over groups need frames on the input");
  require(power.oneSided == CL_FALSE || problem.kind == fft::Kind::real_forward,
          "only a transform of real data to half of its spectrum can be one-sided");
  require(problem.precision == fft::Precision::f64 || power.floor <= CL_FLT_MAX,
          "the floor is {}, which single precision cannot hold", power.floor);
  problem.out.power = {power.magnitude != CL_FALSE, power.oneSided != CL_FALSE, power.group != 0,
                       power.decibels != CL_FALSE, power.floor};
}

void add_frames(fft::Problem& problem, const FftSettings& settings) {
  if (!settings.in.frames && !settings.out.frames) return;
  const FrameSettings& given = frames_in(settings);
  const fft::Frames frames = frames_of(settings);
  const bool cuts = settings.in.frames.has_value();
  const SideSettings& side = cuts ? settings.in : settings.out;
  require(!problem.in_place, "a plan with frames must be out of place");
  require(!settings.filter, "a plan with a filter takes no frames: it cuts a long signal into blocks by itself");
  require(!is_hermitian(side.layout), "the {} has the frames, so it is a signal and cannot be Hermitian",
          cuts ? "input" : "output");
  require(side.windows.empty() && !side.centred,
          "the side with the frames can have no window of elements, and cannot be centred");
  if (cuts) check_ends(frames, given.samples);
  (cuts ? problem.in : problem.out).frames = cuts ? frames : for_overlap_add(frames, given);

  const auto spectra = cuts ? &fft::Axis::out : &fft::Axis::in;
  (cuts ? problem.axes[0].in : problem.axes[0].out).window = {0, given.samples};
  const fft::Placement& bins = problem.axes[0].*spectra;
  const Count distance =
      given.distance > 0 ? given.distance : checked_samples(bins.window.count, bins.stride, "a spectrum's elements");
  checked_samples(given.samples + 2 * given.padding + frames.count * frames.hop,
                  (cuts ? problem.axes[0].in : problem.axes[0].out).stride, "a signal's elements");
  fft::Axis each{spectrum_count(settings), {}, {}};
  each.*spectra = {distance, {0, each.length}};
  problem.batch_axes.insert(problem.batch_axes.begin(), each);
  if (sums_frames(problem)) problem.batch_axes.insert(problem.batch_axes.begin(), {group_of(settings, frames), {}, {}});
}

void centre(fft::Problem& problem, const FftSettings& settings) {
  for (const auto& [side, placement] : {std::pair{&settings.in, &fft::Axis::in}, {&settings.out, &fft::Axis::out}}) {
    if (!side->centred) continue;
    require(!settings.filter && settings.trig_kinds.empty(),
            "only a Fourier transform can be centred, and not a convolution or a cosine or sine transform");
    const std::size_t first = is_hermitian(side->layout) ? 1 : 0;
    require(first < problem.axes.size(), "a Hermitian side with one axis has no negative frequencies to centre");
    for (fft::Axis& axis : std::span(problem.axes).subspan(first)) (axis.*placement).window.rotation = axis.length / 2;
  }
}

Count spectrum_count(const FftSettings& settings) {
  const fft::Frames frames = frames_of(settings);
  return base::ceil_div(frames.count, group_of(settings, frames));
}

}  // namespace clfft::api
