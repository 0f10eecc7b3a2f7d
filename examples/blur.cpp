// Blurs the three planes of an image with a Gaussian, by fused convolution.

#include <CL/opencl.hpp>
#include <clFFT.hpp>
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

constexpr long width = 150;
constexpr long height = 100;
constexpr long planes = 3;
constexpr long radius = 4;
constexpr long taps = 2 * radius + 1;

std::vector<float> gaussian(double sigma) {
  std::vector<float> weights;
  for (long y = -radius; y <= radius; ++y) {
    for (long x = -radius; x <= radius; ++x) {
      weights.push_back(static_cast<float>(std::exp(static_cast<double>(x * x + y * y) / (-2 * sigma * sigma))));
    }
  }
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= sum;
  return weights;
}

// One pixel of the blur by its definition, with black around the image.
double blurred_pixel(const std::vector<float>& image, const std::vector<float>& weights, long pixel) {
  double sum = 0;
  for (long tap = 0; tap < taps * taps; ++tap) {
    const long dx = radius - tap % taps;
    const long dy = radius - tap / taps;
    const long x = pixel % width + dx;
    const long y = pixel / width % height + dy;
    if (x >= 0 && x < width && y >= 0 && y < height) sum += weights[tap] * image[pixel + dy * width + dx];
  }
  return sum;
}

}  // namespace

int main() try {
  constexpr long pixels = width * height * planes;
  std::vector<float> squares(pixels);
  for (long i = 0; i < pixels; ++i) squares[i] = static_cast<float>((i % width / 16 + i / width / 16) % 2);
  std::vector<float> weights = gaussian(1.5);

  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  const cl::CommandQueue queue(context);
  const cl::Buffer image(queue, squares.begin(), squares.end(), true);
  const cl::Buffer kernel(queue, weights.begin(), weights.end(), true);
  const cl::Buffer blurred(context, CL_MEM_READ_WRITE, pixels * sizeof(float));

  const clfft::Filter filter{kernel(), {taps, taps}, CLFFT_REAL, CLFFT_LINEAR_SAME};
  auto blur = clfft::Fft::convolution(context(), {width, height}, filter);
  blur.set_batch(planes);
  blur.forward(queue(), image(), blurred());

  std::vector<float> result(pixels);
  cl::copy(queue, blurred, result.begin(), result.end());
  long right = 0;
  for (long i = 0; i < pixels; ++i) right += std::abs(result[i] - blurred_pixel(squares, weights, i)) < 1e-5 ? 1 : 0;
  std::cout << right << " of " << pixels << " pixels match the direct sum\n";
  return right == pixels ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
