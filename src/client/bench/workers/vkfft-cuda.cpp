// VkFFT, through CUDA, where it can use all of a compute unit's local memory.
#include <cuda.h>
#include <nvrtc.h>

#include "bench/workers/cuda_backend.hpp"
#include "bench/workers/vkfft_plan.hpp"

namespace clfft::client::bench {
namespace {

class VkfftCudaBackend : public CudaBackend {
 public:
  explicit VkfftCudaBackend(const Settings& settings) : CudaBackend(settings) {
    if (cuDeviceGet(&card_, static_cast<int>(settings.device)) != CUDA_SUCCESS)
      throw Error("CUDA's driver has no device {}", settings.device);
  }

  [[nodiscard]] std::string version() const override {
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    return fmt::format("{} on {}, compiled by NVRTC {}.{}", vkfft_version(), cuda_versions(), major, minor);
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    return plan_vkfft(*this, {card_}, task, input, output);
  }

 private:
  CUdevice card_ = 0;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<VkfftCudaBackend>(settings); }

}  // namespace clfft::client::bench
