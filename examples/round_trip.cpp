// Takes a real 2D array to its spectrum and back, through clFFT.hpp.

#include <CL/opencl.hpp>
#include <algorithm>
#include <clFFT.hpp>
#include <cmath>
#include <complex>
#include <iostream>
#include <numeric>
#include <vector>

int main() try {
  constexpr std::size_t width = 60;
  constexpr std::size_t height = 17;
  std::vector<float> values(width * height);
  std::iota(values.begin(), values.end(), 0.0F);

  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  const cl::CommandQueue queue(context);
  const cl::Buffer array(queue, values.begin(), values.end(), true);
  const cl::Buffer spectrum(context, CL_MEM_READ_WRITE, (width / 2 + 1) * height * sizeof(cl_float2));
  const cl::Buffer restored(context, CL_MEM_READ_WRITE, values.size() * sizeof(float));

  const auto analysis = clfft::Fft::real_forward(context(), {width, height});
  const auto synthesis = clfft::Fft::real_backward(context(), {width, height});
  analysis.forward(queue(), array(), spectrum());
  synthesis.backward(queue(), spectrum(), restored());
  std::cout << analysis.description() << '\n';

  std::complex<float> first_bin;
  queue.enqueueReadBuffer(spectrum, CL_TRUE, 0, sizeof first_bin, &first_bin);
  std::vector<float> result(values.size());
  cl::copy(queue, restored, result.begin(), result.end());

  const float sum = std::accumulate(values.begin(), values.end(), 0.0F);
  const auto is_close = [](float a, float b) { return std::abs(a - b) < 1e-3F; };
  const bool right = std::abs(first_bin - sum) < 1e-6F * sum &&
                     std::equal(values.begin(), values.end(), result.begin(), result.end(), is_close);
  std::cout << "Bin 0 is " << first_bin << " and the sum " << sum << (right ? ": right\n" : ": WRONG\n");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
