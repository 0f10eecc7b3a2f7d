// A spectrogram of 16-bit audio in one pass over overlapping frames. One callback widens and windows the samples, and
// another stores magnitudes.

#include <CL/opencl.hpp>
#include <clFFT.hpp>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

namespace {

constexpr std::size_t frame = 512;
constexpr std::size_t hop = 128;
constexpr std::size_t frames = 60;
constexpr std::size_t bins = frame / 2 + 1;

// An offset alone does not tell which of the overlapping frames is asking. So the plan is told that frames lie `frame`
// apart, and the callback works out where the sample really is.
constexpr const char* windowed_sample = R"(
float windowed_sample(__global void* audio, uint offset, __global void* window) {
  const uint item = offset / FRAME, n = offset % FRAME;
  return ((__global short*)audio)[item * HOP + n] * ((__global float*)window)[n];
})";

constexpr const char* store_magnitude = R"(
void store_magnitude(__global void* out, uint offset, __global void* userdata, float2 bin) {
  ((__global float*)out)[offset] = length(bin);
})";

}  // namespace

int main() try {
  // Two notes, one after the other.
  const double turn = 2 * std::acos(-1);
  std::vector<cl_short> samples(frame + (frames - 1) * hop);
  const auto note_at = [&](std::size_t n) -> std::size_t { return n < samples.size() / 2 ? 20 : 75; };
  for (std::size_t n = 0; n < samples.size(); ++n) {
    samples[n] = static_cast<cl_short>(10000 * std::sin(turn * static_cast<double>(note_at(n) * n) / frame));
  }
  std::vector<float> hann(frame);
  for (std::size_t n = 0; n < frame; ++n) {
    hann[n] = static_cast<float>(0.5 - 0.5 * std::cos(turn * static_cast<double>(n) / frame));
  }

  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  const cl::CommandQueue queue(context);
  const cl::Buffer audio(queue, samples.begin(), samples.end(), true);
  const cl::Buffer window(queue, hann.begin(), hann.end(), true);
  const cl::Buffer picture(context, CL_MEM_READ_WRITE, frames * bins * sizeof(float));

  const std::string sizes = "#define FRAME " + std::to_string(frame) + "\n#define HOP " + std::to_string(hop) + "\n";
  auto plan = clfft::Fft::real_forward(context(), {frame});
  plan.set_batch(frames).set_scale(CLFFT_FORWARD, 4.0 / frame);
  plan.set_callback(PRECALLBACK, {"windowed_sample", sizes + windowed_sample, {window()}});
  plan.set_callback(POSTCALLBACK, {"store_magnitude", store_magnitude});
  plan.forward(queue(), audio(), picture());
  std::vector<float> windowed(frames * bins);
  cl::copy(queue, picture, windowed.begin(), windowed.end());

  // With no window, a distance of one hop is all that overlapping frames need.
  plan.set_distances(hop, bins).set_scale(CLFFT_FORWARD, 2.0 / frame);
  plan.set_callback(PRECALLBACK, {"sample", R"(
float sample(__global void* audio, uint offset, __global void* userdata) { return ((__global short*)audio)[offset]; })"});
  plan.forward(queue(), audio(), picture());
  std::vector<float> plain(frames * bins);
  cl::copy(queue, picture, plain.begin(), plain.end());

  // A frame within one note peaks at that note's amplitude. The Hann window puts half as much in the next bin.
  const auto is_close = [](float a, float b) { return std::abs(a - b) < 2; };
  int wrong = 0;
  for (std::size_t item = 0; item < frames; ++item) {
    const std::size_t note = note_at(item * hop);
    if (note != note_at(item * hop + frame - 1)) continue;
    const std::size_t peak = item * bins + note;
    if (!is_close(windowed[peak], 10000) || !is_close(windowed[peak + 1], 5000)) ++wrong;
    if (!is_close(plain[peak], 10000) || !is_close(plain[peak + 1], 0)) ++wrong;
  }
  std::cout << frames << " frames in " << plan.pass_count() << " pass; " << wrong << " are wrong\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
