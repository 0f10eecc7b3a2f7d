#include "bench/workers/vkfft_plan.hpp"

#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>

#include <algorithm>
#include <memory>

#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

void check(VkFFTResult result) {
  if (result != VKFFT_SUCCESS) throw Error("VkFFT gave status {}", static_cast<int>(result));
}

// VkFFT has no strides within a row: columns are an array with one more axis, the fastest, which it leaves out.
void set_sizes(VkFFTConfiguration& configuration, const Task& task) {
  std::vector<std::size_t> sizes = task.problem.lengths;
  const bool columns = task.placement().input.strides[0] != 1;
  if (columns) sizes.insert(sizes.begin(), task.problem.batch);
  if (columns && task.problem.kind != Kind::c2c) throw Error("VkFFT has no real transforms of columns");
  if (sizes.size() > std::size(configuration.size)) throw Error("VkFFT has too few axes for these columns");
  std::ranges::copy(sizes, configuration.size);
  configuration.FFTdim = sizes.size();
  configuration.omitDimension[0] = columns ? 1 : 0;
  configuration.numberBatches = columns ? 1 : task.problem.batch;
}

// VkFFT keeps pointers to the handles and sizes, so they live here with it.
class Application {
 public:
  // VkFFT works in its "buffer", which for real data is the spectrum's, and calls the other one its "input buffer".
  Application(const Task& task, const VkfftOperands& operands)
      : operands_(operands), direction_(task.problem.backward() ? 1 : -1) {
    const Problem& problem = task.problem;
    const bool to_real = problem.kind == Kind::c2r;
    if (to_real) {
      std::swap(operands_.input, operands_.output);
      std::swap(operands_.input_bytes, operands_.output_bytes);
    }
    input_bytes_ = operands_.input_bytes;
    output_bytes_ = operands_.output_bytes;

    VkFFTConfiguration configuration{};
    configuration.device = &operands_.device;
    configuration.context = &operands_.context;
    set_sizes(configuration, task);
    configuration.doublePrecision = problem.is_double ? 1 : 0;
    configuration.performR2C = problem.kind == Kind::c2c ? 0 : 1;
    configuration.makeForwardPlanOnly = problem.backward() ? 0 : 1;
    configuration.buffer = &operands_.output;
    configuration.bufferSize = &output_bytes_;
    if (!task.arrangement.in_place) {
      configuration.isInputFormatted = 1;
      configuration.inverseReturnToInputBuffer = to_real ? 1 : 0;
      configuration.inputBuffer = &operands_.input;
      configuration.inputBufferSize = &input_bytes_;
      configuration.inputBufferStride[0] = configuration.size[0];  // The other strides follow from it.
    }
    check(initializeVkFFT(&application_, configuration));
  }
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application() { deleteVkFFT(&application_); }

  void launch() {
    VkFFTLaunchParams parameters{};
    parameters.commandQueue = &operands_.queue;
    check(VkFFTAppend(&application_, direction_, &parameters));
  }

 private:
  VkfftOperands operands_;
  int direction_;
  std::uint64_t input_bytes_ = 0;
  std::uint64_t output_bytes_ = 0;
  VkFFTApplication application_{};
};

}  // namespace

std::function<void()> plan_vkfft(const Task& task, const VkfftOperands& operands) {
  return [application = std::make_shared<Application>(task, operands)] { application->launch(); };
}

int vkfft_version() { return VkFFTGetVersion(); }

}  // namespace clfft::client::bench
