#include "transform/request.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "command_line/table_flags.hpp"
#include "problems/windows.hpp"
#include "references/stages.hpp"
#include "system/sizes.hpp"
#include "transform/range_watch.hpp"

namespace clfft::client::transform {
namespace {

using Lengths = std::vector<std::size_t>;

Lengths last_axes(const Lengths& shape, std::size_t count) {
  return {shape.rbegin(), shape.rbegin() + static_cast<std::ptrdiff_t>(count)};
}

std::size_t rank_of(const Flags& flags, const Source& source, std::size_t usual) {
  const std::size_t rank = given(flags, "axes") ? count_of(flags, "axes") : usual, axes = source.shape().size();
  if (rank > 0 && rank <= std::min<std::size_t>(axes, CLFFT_MAX_AXES)) return rank;
  throw Error("cannot transform {} axes of {}: it has {}, and --axes is from 1 to at most {}", rank, source.name(),
              axes, CLFFT_MAX_AXES);
}

void require_real(const Source& source, std::string_view flag) {
  if (source.type().is_complex()) throw Error("--{} needs real numbers, and {} is complex", flag, source.name());
}

// Half a spectrum cannot be centred along its last axis, so --shift asks for the whole unless --real is given.
Kind forward_kind(const Flags& flags, const Source& source) {
  if (given(flags, "real")) require_real(source, "real without --inv");
  return source.type().is_complex() || (given(flags, "shift") && !given(flags, "real")) ? Kind::c2c : Kind::r2c;
}

std::size_t real_length(const Flags& flags, const Source& source) {
  const std::size_t bins = source.shape().back();
  const std::size_t length = given(flags, "lenX") ? count_of(flags, "lenX") : 2 * (bins - 1);
  if (length > 0 && length / 2 + 1 == bins) return length;
  if (bins == 1) throw Error("the last axis of {} has one bin, so -x must be 1", source.name());
  throw Error("the last axis of {} has {} bins, so -x is {} or {}, and not {}", source.name(), bins, 2 * bins - 2,
              2 * bins - 1, length);
}

// The lengths of one item of the input and of the output, the fastest first.
struct Items {
  Lengths input, output;
};

Items pose_fourier(const Flags& flags, const Source& source, Job& job) {
  Problem& problem = job.problem;
  problem.lengths = last_axes(source.shape(), rank_of(flags, source, source.item_axes()));
  problem.inverse = given(flags, "inv");
  if (!problem.inverse) problem.kind = forward_kind(flags, source);
  if (problem.inverse && given(flags, "real")) {
    problem.kind = Kind::c2r;
    problem.lengths[0] = real_length(flags, source);
  }
  if (problem.inverse) job.scale = 1 / static_cast<double>(problem.points());
  return {packed(problem).input.extents, packed(problem).output.extents};
}

Items pose_trigonometric(const Flags& flags, const Source& source, Job& job) {
  const bool sine = given(flags, "dst");
  const char* const flag = sine ? "dst" : "dct";
  auto type = choice_of<std::size_t>(
      flag, text_of(flags, flag), {{"1", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"i", 1}, {"ii", 2}, {"iii", 3}, {"iv", 4}});
  require_real(source, flag);
  job.problem.kind = Kind::r2c;
  job.problem.lengths = last_axes(source.shape(), rank_of(flags, source, source.item_axes()));
  if (given(flags, "inv")) {
    if (type == 2 || type == 3) type = 5 - type;
    const double beyond = sine ? 1 : -1;  // Type I is half a period of a sequence of 2 (N + 1) or 2 (N - 1).
    for (const std::size_t length : job.problem.lengths)
      job.scale /= 2 * std::max(static_cast<double>(length) + (type == 1 ? beyond : 0), 1.0);
  }
  job.stages.trig = static_cast<clfftTrigKind>((sine ? CLFFT_DST_I : CLFFT_DCT_I) + type - 1);
  return {job.problem.lengths, job.problem.lengths};
}

// A filter with fewer axes than are transformed has length 1 along the others. One with more is a filter for each item.
Items pose_convolution(const Flags& flags, const Source& source, Job& job) {
  Source filter(flags, text_of(flags, "convolve"));
  const std::size_t filter_axes = filter.is_column() ? 2 : filter.item_axes();
  const std::size_t rank = rank_of(flags, source, std::min(source.item_axes(), filter_axes));
  Lengths shape = filter.shape();
  if (filter.is_column() && rank > 1) shape.push_back(1);
  shape.insert(shape.begin(), rank - std::min(rank, shape.size()), 1);
  const auto leading = [&](const Lengths& axes) {
    Lengths batch(axes.begin(), axes.end() - static_cast<std::ptrdiff_t>(rank));
    std::erase(batch, 1);
    return batch;
  };
  if (!leading(shape).empty() && leading(shape) != leading(source.shape())) {
    throw Error("{} is {}, and {} is {}: before the last {} axes, a filter must have none or the input's",
                filter.name(), fmt::join(filter.shape(), " x "), source.name(), fmt::join(source.shape(), " x "), rank);
  }
  if (filter.sample_rate() != 0 && source.sample_rate() != 0 && filter.sample_rate() != source.sample_rate()) {
    warn(fmt::format("{} is sampled at {} Hz and {} at {} Hz; neither is resampled", filter.name(),
                     filter.sample_rate(), source.name(), source.sample_rate()));
  }
  Filters& filters = job.stages.filters.emplace();
  filters.lengths = last_axes(shape, rank);
  filters.count = checked_product(leading(shape));
  filters.is_real = !source.type().is_complex() && !filter.type().is_complex();
  filters.mode = choice_of<clfftFilterMode>(
      "mode", text_of(flags, "mode"),
      {{"full", CLFFT_LINEAR_FULL}, {"same", CLFFT_LINEAR_SAME}, {"valid", CLFFT_LINEAR_VALID}});
  job.problem.kind = filters.is_real ? Kind::r2c : Kind::c2c;
  job.problem.lengths = last_axes(source.shape(), rank);
  if (filters.mode == CLFFT_LINEAR_VALID &&
      !std::ranges::equal(filters.lengths, job.problem.lengths, std::less_equal())) {
    throw Error("--mode valid needs a filter no larger than the input, but {} is {} and {} is {}", filter.name(),
                fmt::join(filter.shape(), " x "), source.name(), fmt::join(source.shape(), " x "));
  }
  RangeWatch range(filter.name(), job.problem.is_double);
  filters.values = range.scalars_of<double>(filter.all(), !filters.is_real);
  range.conclude();
  return {job.problem.lengths, filtered_lengths(job.problem.lengths, filters)};
}

Framing framing_of(const Flags& flags) {
  constexpr std::size_t longest = std::size_t{1} << 26U;
  const std::size_t length = count_of(flags, "frames");
  const std::size_t hop = given(flags, "hop") ? count_of(flags, "hop") : length - length / 2;
  if (length == 0 || length > longest) throw Error("--frames is from 1 to {}", longest);
  if (hop == 0 || hop > longest) throw Error("--hop is from 1 to {}", longest);
  return {.hop = hop, .window = named_window(lower_case(text_of(flags, "window")), length), .padding = length / 2};
}

// scipy.signal.stft: half a frame of zeros at each end, and more to complete the last frame.
Items pose_frames(const Flags& flags, const Source& source, Job& job) {
  Framing& frames = job.stages.frames.emplace(framing_of(flags));
  const std::size_t length = frames.window.size();
  frames.samples = source.shape().back();
  frames.count = (frames.samples + 2 * frames.padding - length + frames.hop - 1) / frames.hop + 1;
  job.problem.kind = forward_kind(flags, source);
  job.problem.lengths = {length};
  job.scale = 1 / std::reduce(frames.window.begin(), frames.window.end());
  return {{frames.samples}, {job.problem.bins(), frames.count}};
}

// scipy.signal.istft. The number of bins tells whether the signal is real.
Items pose_overlap_add(const Flags& flags, const Source& source, Job& job) {
  Framing& frames = job.stages.frames.emplace(framing_of(flags));
  const Lengths& shape = source.shape();
  const std::size_t length = frames.window.size(), bins = shape.size() < 2 ? 0 : shape[shape.size() - 2];
  const bool is_real = given(flags, "real") || (bins == length / 2 + 1 && !given(flags, "shift"));
  job.problem = {.kind = is_real ? Kind::c2r : Kind::c2c,
                 .is_double = job.problem.is_double,
                 .lengths = {length},
                 .inverse = true};
  if (bins != job.problem.bins()) {
    throw Error(
        "{} is {}, but its last two axes must be bins and frames: {} bins for a real signal, and {} for a complex one "
        "or with --shift",
        source.name(), fmt::join(shape, " x "), length / 2 + 1, length);
  }
  frames.side = CLFFT_OUTPUT;
  frames.count = shape.back();
  const std::size_t covered = checked_product(frames.count - 1, frames.hop) + length % 2;
  frames.samples = given(flags, "lenX") ? count_of(flags, "lenX") : covered;
  if (covered == 0) throw Error("{} has one frame, of which nothing is left without the padding", source.name());
  if (frames.samples == 0 || frames.samples > covered)
    throw Error("-x is from 1 to {}, the samples that the {} frames cover", covered, frames.count);
  job.scale = std::reduce(frames.window.begin(), frames.window.end()) / static_cast<double>(length);
  return {{bins, frames.count}, {frames.samples}};
}

Items pose(const Flags& flags, const Source& source, Job& job) {
  if (given(flags, "dct") || given(flags, "dst")) return pose_trigonometric(flags, source, job);
  if (given(flags, "convolve")) return pose_convolution(flags, source, job);
  if (!given(flags, "frames")) return pose_fourier(flags, source, job);
  return given(flags, "inv") ? pose_overlap_add(flags, source, job) : pose_frames(flags, source, job);
}

Side packed_side(const Lengths& extents, bool is_real) {
  Side side{
      .layout = is_real ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED, .extents = extents, .strides = {}, .distance = 1};
  for (const std::size_t extent : extents) {
    side.strides.push_back(side.distance);
    side.distance = checked_product(side.distance, extent);
  }
  return side;
}

}  // namespace

NpyType Request::output_type() const {
  const std::size_t width = job.placement.output.width();
  return {width == 1 ? 'f' : 'c', width * job.problem.scalar_bytes()};
}

po::options_description array_options() {
  po::options_description options("With --input", help_columns);
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  auto add = options.add_options();
  add("output", text("FILE"), "write the result here, in the format of the extension; .png is a picture of it");
  add("axes", count_value(), "transform only the last N axes of the array");
  add("single", "compute in single precision, whatever the array's type");
  add("real", "the signal is real: with --inv, as irfftn, and with -x for an odd length");
  add("dct", text("TYPE"), "take the cosine transform of type 1 to 4, as scipy.fft.dctn does");
  add("dst", text("TYPE"), "take the sine transform");
  add("convolve", text("FILTER"), "convolve with the array in this file, as scipy.signal.fftconvolve does");
  add("mode", text("MODE")->default_value("full"), "what is kept of that: full, same or valid");
  add("frames", count_value(), "transform frames of N samples, as scipy.signal.stft does; with --inv, istft");
  add("hop", count_value(), "the step from one frame to the next (default: half a frame)");
  add("window", text("NAME")->default_value("hann"), window_names().c_str());
  add("power", "give the squared magnitude of each result");
  add("decibels", "give that power in decibels");
  add("shift", "the spectrum has frequency 0 in its middle, as after fftshift");
  add("rate", count_value(), "the sample rate of a .wav output, in hertz (default: the input's)");
  add_table_options(add);
  return options;
}

void require_consistent(const Flags& flags) {
  const auto exclude = [&](const std::string& flag, std::initializer_list<const char*> others) {
    if (given(flags, flag)) forbid(flags, others, "does not go with --" + flag);
  };
  exclude("double", {"single"});
  exclude("dct", {"dst", "convolve", "frames", "shift"});
  exclude("dst", {"convolve", "frames", "shift"});
  exclude("convolve", {"frames", "shift", "inv", "real"});
  exclude("frames", {"axes"});
  if (!given(flags, "convolve")) forbid(flags, {"mode"}, "needs --convolve");
  if (!given(flags, "frames")) forbid(flags, {"hop", "window"}, "needs --frames");
  const bool is_trigonometric = given(flags, "dct") || given(flags, "dst");
  if (!given(flags, "inv") || is_trigonometric || !(given(flags, "real") || given(flags, "frames")))
    forbid(flags, {"lenX"}, "goes with --input only for the length of what --inv --real or --inv --frames gives");
}

Request request_of(const Flags& flags, const Source& source) {
  Job job;
  job.problem.is_double = given(flags, "double") || (!source.is_narrow() && !given(flags, "single"));
  const auto [input, output] = pose(flags, source, job);
  const auto batch_axes = std::span(source.shape()).first(source.shape().size() - input.size());
  job.problem.batch = checked_product(batch_axes);
  job.stages.centred = given(flags, "shift");
  if (given(flags, "power")) job.stages.measure = Measure::power;
  if (given(flags, "decibels")) job.stages.measure = Measure::decibels;
  const bool gives_reals = job.stages.keeps_real(job.problem) || job.stages.measure != Measure::value;
  job.placement = {packed_side(input, job.problem.kind == Kind::r2c), packed_side(output, gives_reals)};
  if (!job.stages.any()) job.placement = packed(job.problem);

  Request request{std::move(job), input.size(), {batch_axes.begin(), batch_axes.end()}};
  Lengths& shape = request.output_shape;
  shape.insert(shape.end(), output.rbegin(), output.rend());
  if (request.has_frames_on(CLFFT_OUTPUT)) std::swap(shape.back(), shape[shape.size() - 2]);
  return request;
}

}  // namespace clfft::client::transform
