// VkFFT, through OpenCL.
#include <fmt/format.h>

#include "bench/workers/opencl_backend.hpp"
#include "bench/workers/vkfft_plan.hpp"

namespace clfft::client::bench {
namespace {

class VkfftTransform : public Transform {
 public:
  VkfftTransform(const Problem& problem, const VkfftOperands& operands)
      : launch_(plan_vkfft(problem, operands)), destroys_input_(problem.kind == Kind::c2r) {}

  void launch() override { launch_(); }
  [[nodiscard]] bool destroys_input() const override { return destroys_input_; }

 private:
  std::function<void()> launch_;
  bool destroys_input_;
};

class VkfftBackend : public OpenclBackend {
 public:
  using OpenclBackend::OpenclBackend;

  [[nodiscard]] std::string version() const override {
    const int number = vkfft_version();
    return fmt::format("{}.{}.{} on OpenCL", number / 10000, number / 100 % 100, number % 100);
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    return std::make_unique<VkfftTransform>(
        task.problem,
        VkfftOperands{session().device.handle(), session().context(), session().queue(), buffer_of(*input.planes[0]),
                      buffer_of(*output.planes[0]), input.bytes, output.bytes});
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<VkfftBackend>(settings); }

}  // namespace clfft::client::bench
