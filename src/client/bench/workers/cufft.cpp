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
  CufftTransform(const Task& task, const Arrays& input, const Arrays& output)
      : type_(type_of(task.problem)),
        direction_(task.problem.backward() ? CUFFT_INVERSE : CUFFT_FORWARD),
        input_(input.planes[0]->handle()),
        output_(output.planes[0]->handle()) {
    // cuFFT lists the slowest axis first. With no embedding it ignores the strides and takes both sides as packed, or
    // real rows as padded if it is run in place; that is the form for which it has its best kernels.
    const auto reversed = [](const std::vector<std::size_t>& sizes) {
      return std::vector<long long>(sizes.rbegin(), sizes.rend());
    };
    const auto [from, to, in_place] = task.placement();
    std::vector<long long> lengths = reversed(task.problem.lengths);
    std::vector<long long> input_extents = reversed(from.extents);
    std::vector<long long> output_extents = reversed(to.extents);
    const bool embedded = from.strides[0] != 1;
    const auto batch = static_cast<long long>(task.problem.batch);
    const long long stride = embedded ? batch : 1;
    const long long distance = embedded ? 1 : 0;
    check(cufftCreate(&plan_));
    const cufftResult status = cufftMakePlanMany64(
        plan_, static_cast<int>(lengths.size()), lengths.data(), embedded ? input_extents.data() : nullptr, stride,
        distance, embedded ? output_extents.data() : nullptr, stride, distance, type_, batch, &scratch_bytes_);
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
    return fmt::format("{}.{}.{} on {}, {}", number / 1000, number / 100 % 10, number % 100, device_name(),
                       cuda_versions());
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    if (task.variant == Variant::convolution) return std::make_unique<CufftConvolution>(task, input, output);
    return std::make_unique<CufftTransform>(task, input, output);
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CufftBackend>(settings); }

}  // namespace clfft::client::bench
