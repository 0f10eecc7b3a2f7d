// cuFFT.
#include "bench/workers/cuda_backend.hpp"
#include "bench/workers/cuda_steps.hpp"
#include "bench/workers/cufft_plan.hpp"
#include "bench/workers/peer_pipelines.hpp"
#include "references/reference.hpp"

namespace clfft::client::bench {
namespace {

class CufftTransform : public Transform {
 public:
  CufftTransform(const Task& task, const Arrays& input, const Arrays& output)
      : plan_(task.problem, task.placement()),
        direction_(task.problem.backward() ? CUFFT_INVERSE : CUFFT_FORWARD),
        input_(input.planes[0]->handle()),
        output_(output.planes[0]->handle()) {}

  void launch() override { plan_.execute(input_, output_, direction_); }
  [[nodiscard]] bool destroys_input() const override { return plan_.destroys_input(); }
  Json facts() override { return {{"scratch_bytes", plan_.scratch_bytes()}}; }

 protected:
  CufftPlan plan_;
  int direction_;
  void* input_;
  void* output_;
};

// Forward, a product with the filter's spectrum, and backward. The spectrum is made once and carries the 1/N.
class CufftConvolution : public CufftTransform {
 public:
  CufftConvolution(const Task& task, const Arrays& input, const Arrays& output)
      : CufftTransform(task, input, output),
        length_(task.problem.points()),
        rows_(task.problem.batch),
        spectrum_(2 * length_ * sizeof(float)) {
    std::vector<float> factors;
    for (const double value : reference(task.problem.with_batch(1), widen(task.filter<float>()))) {
      factors.push_back(static_cast<float>(value / static_cast<double>(length_)));
    }
    spectrum_.write(0, std::as_bytes(std::span(factors)));
  }

  void launch() override {
    CufftTransform::launch();
    CudaSteps<float>::multiply(static_cast<float*>(output_), static_cast<float*>(spectrum_.handle()), length_,
                               rows_ * length_);
    check_cuda(cudaGetLastError());
    plan_.execute(output_, output_, CUFFT_INVERSE);
  }

 private:
  std::size_t length_;
  std::size_t rows_;
  CudaMemory spectrum_;
};

class CufftBackend : public CudaBackend {
 public:
  using CudaBackend::CudaBackend;

  [[nodiscard]] std::string version() const override {
    int number = 0;
    check_cufft(cufftGetVersion(&number));
    return fmt::format("{}.{}.{} on {}, {}", number / 1000, number / 100 % 10, number % 100, device_name(),
                       cuda_versions());
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    if (task.variant == Variant::convolution) return std::make_unique<CufftConvolution>(task, input, output);
    return std::make_unique<CufftTransform>(task, input, output);
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override { return cufft_pipeline(operation, *this); }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CufftBackend>(settings); }

}  // namespace clfft::client::bench
