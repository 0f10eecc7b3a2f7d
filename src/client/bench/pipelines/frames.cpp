#include "bench/pipelines/frames.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "problems/noise.hpp"
#include "problems/windows.hpp"
#include "references/reference.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

constexpr std::size_t most_frames = std::size_t{1} << 31U;

// An even number, which lets a peer's kernels move pairs of bins.
std::size_t frames_to_fill(const Request& request, std::size_t scalars_each) {
  const std::size_t pair_bytes = 2 * scalars_each * request.scalar_bytes();
  return 2 * ((request.bytes + pair_bytes - 1) / pair_bytes);
}

// The frames of speech, and those of music.
template <class Job>
Operations of_usual_lengths(const Request& request) {
  Operations operations{std::make_shared<Job>(request, 400)};
  if (request.fields.size() < 3) operations.push_back(std::make_shared<Job>(request, 2048));
  return operations;
}

const std::array framed_pipelines{
    Registered<Operator>(pipeline("spectrogram", of_usual_lengths<Spectrogram>, "spectrogram:f32:400:100", 0)),
    Registered<Operator>(pipeline("istft", of_usual_lengths<Resynthesis>, "istft:f32:400:100", 1)),
    Registered<Operator>(pipeline("welch", one<Welch>, "welch:f32:4096:2048", 2)),
    Registered<Operator>(pipeline("welch-detrended", one<Welch>, "welch-detrended:f32:4096:2048", 3)),
    Registered<Operator>(pipeline("channeliser", one<Channeliser>, "channeliser:f32:1024:8", 4))};

}  // namespace

Framed::Framed(const Request& request, std::size_t usual_length, std::size_t usual_overlap, std::size_t scalars_in_bin)
    : Pipeline(request, {"LENGTH", "HOP", "FRAMES"}),
      length(size_in(request, 2, usual_length, "the length of a frame")),
      hop(size_in(request, 3, length / usual_overlap, "the hop")),
      frames(size_in(request, 4, frames_to_fill(request, std::max(hop, scalars_in_bin * bins())),
                     "the number of frames", most_frames)) {}

std::vector<double> Framed::window() const { return named_window("hann", length); }

std::vector<double> Framed::powers(std::size_t first, std::size_t count, bool without_mean) const {
  const std::vector<double> weights = window();
  std::vector<double> cut;
  for (std::size_t frame = first; frame < first + count; ++frame) {
    const std::vector<double> values = samples(frame * hop, length);
    const double mean = without_mean ? std::reduce(values.begin(), values.end()) / static_cast<double>(length) : 0;
    for (std::size_t n = 0; n < length; ++n) cut.push_back(weights[n] * (values[n] - mean));
  }
  const std::vector<double> spectra = reference(transforms(Kind::r2c, count), std::move(cut));
  std::vector<double> sums(bins());
  for (std::size_t i = 0; i < spectra.size(); ++i) sums[i / 2 % bins()] += spectra[i] * spectra[i];
  return sums;
}

std::unique_ptr<Plan> Framed::power_plan(const Session& session, Measure measure, bool without_mean) const {
  const Framing framing{
      .samples = span(), .hop = hop, .count = frames, .window = window(), .without_mean = without_mean};
  return one_signal(session, transforms(Kind::r2c, 1), {.frames = framing, .measure = measure}, span(), output_scalars);
}

Spectrogram::Spectrogram(const Request& request, std::size_t usual_length) : Framed(request, usual_length, 4, 1) {
  item_scalars = bins();
  set_sizes({length, hop, frames}, span(), frames * bins());
}

std::unique_ptr<Plan> Spectrogram::fused(const Session& session) const {
  return power_plan(session, Measure::power, false);
}

Welch::Welch(const Request& request) : Framed(request, 4096, 2, 0), without_mean(operator_name != "welch") {
  item_scalars = bins();
  set_sizes({length, hop, frames}, span(), bins());
}

std::unique_ptr<Plan> Welch::fused(const Session& session) const {
  return power_plan(session, Measure::summed_power, without_mean);
}

std::vector<double> Welch::expected(std::size_t /*item*/) const {
  const std::size_t share = mebibyte / 8 / length + 1;
  std::vector<std::vector<double>> parts((frames + share - 1) / share);
  for_each_in_parallel(parts.size(), [&](std::size_t part) {
    parts[part] = powers(part * share, std::min(share, frames - part * share), without_mean);
  });
  std::vector<double> sums(bins());
  for (const std::vector<double>& part : parts) std::ranges::transform(part, sums, sums.begin(), std::plus());
  return sums;
}

Resynthesis::Resynthesis(const Request& request, std::size_t usual_length) : Framed(request, usual_length, 4, 2) {
  if (hop >= length || frames < 2) throw Error("istft needs at least 2 frames, and a hop below their length");
  item_scalars = hop;
  set_sizes({length, hop, frames}, 2 * frames * bins(), span() - 2 * lead());
}

void Resynthesis::set_up(Operands& operands) {
  output = operands.output(output_scalars * scalar_bytes());
  input = with_precision(
      [&]<class Real>(Real) { return operands.input(random_input<Real>(transforms(Kind::c2r, frames))); });
}

std::unique_ptr<Plan> Resynthesis::fused(const Session& session) const {
  const Framing framing{CLFFT_OUTPUT, output_scalars, hop, frames, window(), lead()};
  auto plan = one_signal(session, transforms(Kind::c2r, 1), {.frames = framing}, frames * bins(), output_scalars);
  plan->set_scale(1 / static_cast<double>(length));
  return plan;
}

// FFTW ignores the imaginary parts that the input has as zeros and the noise has not.
std::vector<double> Resynthesis::expected(std::size_t item) const {
  const std::vector<double> weights = window();
  const std::size_t start = lead() + item * hop;
  const std::size_t first = frames_at(start).first, count = frames_at(start + hop - 1).second - first;
  const std::vector<double> pieces =
      reference(transforms(Kind::c2r, count), samples(2 * first * bins(), 2 * count * bins()));
  std::vector<double> signal(hop);
  for (std::size_t time = start; time < start + hop; ++time) {
    double sum = 0, squares = 0;
    for (auto [frame, end] = frames_at(time); frame < end; ++frame) {
      const std::size_t n = time - frame * hop;
      sum += weights[n] * pieces[(frame - first) * length + n];
      squares += weights[n] * weights[n];
    }
    signal[time - start] = sum / squares / static_cast<double>(length);
  }
  return signal;
}

Channeliser::Channeliser(const Request& request)
    : Pipeline(request, {"CHANNELS", "TAPS", "FRAMES"}),
      channels(size_in(request, 2, 1024, "the number of channels")),
      taps(size_in(request, 3, 8, "the number of taps", 1024)),
      frames(size_in(request, 4, frames_to_fill(request, 2 * channels), "the number of frames", most_frames)) {
  input_is_bytes = true;
  item_scalars = 2 * channels;
  set_sizes({channels, taps, frames}, 2 * (frames + taps - 1) * channels, 2 * frames * channels);
}

std::vector<double> Channeliser::weights() const {
  std::vector<double> values = named_window("hann", taps * channels);
  for (std::size_t n = 0; n < values.size(); ++n) {
    const double angle =
        std::numbers::pi * (static_cast<double>(n) / static_cast<double>(channels) - static_cast<double>(taps) / 2);
    if (angle != 0) values[n] *= std::sin(angle) / angle;
  }
  return values;
}

std::unique_ptr<Plan> Channeliser::fused(const Session& session) const {
  const Framing framing{.samples = input_scalars / 2, .hop = channels, .count = frames, .window = weights()};
  auto plan = one_signal(session, transforms(1), {.frames = framing}, framing.samples, frames * channels);
  check(clfftSetPlanStorage(plan->handle(), CLFFT_INPUT, CLFFT_STORAGE_INT8));
  return plan;
}

std::vector<double> Channeliser::expected(std::size_t item) const {
  const std::vector<double> factors = weights(), values = samples(2 * item * channels, 2 * taps * channels);
  std::vector<double> sums(2 * channels);
  for (std::size_t i = 0; i < values.size(); ++i) sums[i % sums.size()] += factors[i / 2] * values[i];
  return reference(transforms(1), std::move(sums));
}

}  // namespace clfft::client::bench
