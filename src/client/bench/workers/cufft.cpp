// cuFFT.
#include <cufft.h>

#include "bench/workers/cuda_backend.hpp"
#include "bench/workers/multiply.hpp"
#include "references/reference.hpp"
#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

void check(cufftResult status) {
  if (status != CUFFT_SUCCESS) throw Error("cuFFT gave status {}", static_cast<int>(status));
}

cufftType type_of(const Problem& problem) {
  if (problem.kind == Kind::r2c) return problem.is_double ? CUFFT_D2Z : CUFFT_R2C;
  if (problem.kind == Kind::c2r) return problem.is_double ? CUFFT_Z2D : CUFFT_C2R;
  return problem.is_double ? CUFFT_Z2Z : CUFFT_C2C;
}

class CufftTransform : public Transform {
 public:
  CufftTransform(const Problem& problem, const Arrays& input, const Arrays& output)
      : type_(type_of(problem)),
        direction_(problem.backward() ? CUFFT_INVERSE : CUFFT_FORWARD),
        input_(input.planes[0]->handle()),
        output_(output.planes[0]->handle()) {
    // cuFFT lists the slowest axis first. With no embedding, both sides are packed and the strides are ignored.
    std::vector<long long> lengths(problem.lengths.rbegin(), problem.lengths.rend());
    check(cufftCreate(&plan_));
    const cufftResult status =
        cufftMakePlanMany64(plan_, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
                            type_, static_cast<long long>(problem.batch), &scratch_bytes_);
    if (status != CUFFT_SUCCESS) cufftDestroy(plan_);
    check(status);
  }
  ~CufftTransform() override { cufftDestroy(plan_); }

  void launch() override { check(execute(input_, direction_)); }
  [[nodiscard]] bool destroys_input() const override { return type_ == CUFFT_C2R || type_ == CUFFT_Z2D; }
  Json facts() override { return {{"scratch_bytes", scratch_bytes_}}; }

 protected:
  [[nodiscard]] void* output() const { return output_; }

  [[nodiscard]] cufftResult execute(void* from, int direction) const {
    const auto run = [&]<class In, class Out, class... Rest>(cufftResult (*function)(cufftHandle, In*, Out*, Rest...),
                                                             auto... rest) {
      return function(plan_, static_cast<In*>(from), static_cast<Out*>(output_), rest...);
    };
    if (type_ == CUFFT_R2C) return run(cufftExecR2C);
    if (type_ == CUFFT_D2Z) return run(cufftExecD2Z);
    if (type_ == CUFFT_C2R) return run(cufftExecC2R);
    if (type_ == CUFFT_Z2D) return run(cufftExecZ2D);
    return type_ == CUFFT_C2C ? run(cufftExecC2C, direction) : run(cufftExecZ2Z, direction);
  }

 private:
  cufftType type_;
  int direction_;
  void* input_;
  void* output_;
  cufftHandle plan_ = 0;
  std::size_t scratch_bytes_ = 0;
};

// Forward, a product with the filter's spectrum, and backward. The spectrum is made once and carries the 1/N.
class CufftConvolution : public CufftTransform {
 public:
  CufftConvolution(const Task& task, const Arrays& input, const Arrays& output)
      : CufftTransform(task.problem, input, output),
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
    multiply_rows(output(), spectrum_.handle(), length_, rows_);
    check_cuda(cudaGetLastError());
    check(execute(output(), CUFFT_INVERSE));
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
    check(cufftGetVersion(&number));
    return fmt::format("{}.{}.{} on {}", number / 1000, number / 100 % 10, number % 100, device_name());
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    if (task.variant == Variant::convolution) return std::make_unique<CufftConvolution>(task, input, output);
    return std::make_unique<CufftTransform>(task.problem, input, output);
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CufftBackend>(settings); }

}  // namespace clfft::client::bench
