// A transform between two CUDA kernels, on one stream: the first writes a tone, and the second finds its frequency.
#include <clFFT.cuda.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr int length = 4096, cycles = 440, group = 256;

__global__ void write_tone(float2* signal) {
  const int n = blockIdx.x * blockDim.x + threadIdx.x;
  sincospif(2.0F * (cycles * n % length) / length, &signal[n].y, &signal[n].x);
}

__global__ void find_peak(const float2* spectrum, int* peak) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (hypotf(spectrum[k].x, spectrum[k].y) > length / 2) *peak = k;
}

void check(clfftStatus status) {
  if (status == CLFFT_SUCCESS) return;
  std::fprintf(stderr, "%s\n", clfftGetLastMessage());
  constexpr int skipped = 77;  // as CTest reads it
  std::exit(status == CLFFT_DEVICE_NOT_AVAILABLE || status == CLFFT_DEVICE_NOT_FOUND ? skipped : 1);
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

}  // namespace

int main() {
  cl_context gpu = nullptr;
  clfftPlanHandle plan = 0;
  const size_t points = length;
  check(clfftCudaGetContext(0, &gpu));
  check(clfftCreateDefaultPlan(&plan, gpu, CLFFT_1D, &points));

  cudaStream_t stream = nullptr;
  float2* data = nullptr;
  int* peak = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&data, length * sizeof *data));
  check(cudaMalloc(&peak, sizeof *peak));

  write_tone<<<length / group, group, 0, stream>>>(data);
  check(clfftCudaEnqueueTransform(plan, CLFFT_FORWARD, stream, data, nullptr));
  find_peak<<<length / group, group, 0, stream>>>(data, peak);

  int found = -1;
  check(cudaMemcpyAsync(&found, peak, sizeof found, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  std::printf("The tone has %d cycles, and the peak is in bin %d.\n", cycles, found);

  check(clfftDestroyPlan(&plan));
  check(cudaFree(data));
  check(cudaFree(peak));
  check(cudaStreamDestroy(stream));
  return found == cycles ? 0 : 1;
}
