// VkFFT, through OpenCL.
#include <fmt/format.h>

#include "bench/workers/call.hpp"
#include "bench/workers/opencl_backend.hpp"
#include "bench/workers/vkfft_plan.hpp"

namespace clfft::client::bench {
namespace {

class VkfftBackend : public OpenclBackend {
 public:
  using OpenclBackend::OpenclBackend;

  [[nodiscard]] std::string version() const override {
    const int number = vkfft_version();
    return fmt::format("{}.{}.{} on OpenCL", number / 10000, number / 100 % 100, number % 100);
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    const VkfftOperands operands{
        session().device.handle(),    session().context(), session().queue(), buffer_of(*input.planes[0]),
        buffer_of(*output.planes[0]), input.bytes,         output.bytes};
    return std::make_unique<Call>(plan_vkfft(task, operands), task.problem.kind == Kind::c2r);
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<VkfftBackend>(settings); }

}  // namespace clfft::client::bench
