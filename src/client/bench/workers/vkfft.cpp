// VkFFT, through OpenCL.
#include "bench/workers/opencl_backend.hpp"
#include "bench/workers/vkfft_plan.hpp"

namespace clfft::client::bench {
namespace {

class VkfftBackend : public OpenclBackend {
 public:
  using OpenclBackend::OpenclBackend;

  [[nodiscard]] std::string version() const override { return vkfft_version() + " on OpenCL"; }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    return plan_vkfft(*this, {session().device.handle(), session().context(), session().queue()}, task, input, output);
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<VkfftBackend>(settings); }

}  // namespace clfft::client::bench
