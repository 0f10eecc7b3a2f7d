// Finds a tone that is buried in noise. An FFT of overlapping frames, a box filter over their power and a transpose
// follow each other on one queue, and the host sees only the last result.

#include <CL/opencl.hpp>
#include <algorithm>
#include <clFFT.hpp>
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

namespace {

constexpr long frame = 256;
constexpr long hop = frame / 2;
constexpr long frames = 400;
constexpr long bins = frame / 2 + 1;
constexpr long tone_bin = 37;

// The stencil reads complex bins through this, so their power is never stored.
constexpr const char* power = R"(
  float power(__global void* spectra, uint i, __global void* unused) {
    const float2 bin = ((__global float2*)spectra)[i];
    return dot(bin, bin);
  })";

// In any one frame, the tone's bin has only about twice the power of the noise in it.
std::vector<float> faint_tone() {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  const double step = 2 * std::acos(-1.0) * tone_bin / frame;
  std::vector<float> samples((frames + 1) * hop);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<float>(0.18 * std::sin(step * static_cast<double>(i)) + noise(random));
  }
  return samples;
}

}  // namespace

int main() try {
  std::vector<float> samples = faint_tone();
  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  const cl::CommandQueue queue(context);
  const cl::Buffer signal(queue, samples.begin(), samples.end(), true);
  const cl::Buffer spectra(context, CL_MEM_READ_WRITE, frames * bins * sizeof(cl_float2));
  const cl::Buffer by_frame(context, CL_MEM_READ_WRITE, frames * bins * sizeof(float));
  const cl::Buffer by_bin(context, CL_MEM_READ_WRITE, frames * bins * sizeof(float));

  auto fft = clfft::Fft::real_forward(context(), {frame});
  fft.set_batch(frames).set_distances(hop, bins);

  clfftStencil box{};
  box.kind = CLFFT_BOX_MEAN;
  box.edge = CLFFT_EDGE_WRAP;
  box.rows = frames;
  box.columns = bins;
  box.radiusY = 50;
  clfft::Stencil average(context(), box);
  average.set_callback(PRECALLBACK, {"power", power});

  const clfft::Transpose transpose(context(), frames, bins, sizeof(float));

  fft.forward(queue(), signal(), spectra());
  average.run(queue(), spectra(), by_frame());
  transpose.run(queue(), by_frame(), by_bin());

  std::vector<float> histories(frames * bins);
  cl::copy(queue, by_bin, histories.begin(), histories.end());
  const auto tone = histories.begin() + tone_bin * frames;
  const float weakest = *std::min_element(tone, tone + frames);
  const float loudest_noise =
      std::max(*std::max_element(histories.begin(), tone), *std::max_element(tone + frames, histories.end()));
  std::cout << "the tone's power stays above " << weakest << ", and that of the noise below " << loudest_noise << '\n';
  return weakest > loudest_noise ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
