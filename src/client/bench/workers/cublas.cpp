// cuBLAS' gemm, in true single or double precision.
#include <cublas_v2.h>

#include "bench/operators/gemm.hpp"
#include "bench/workers/call.hpp"
#include "bench/workers/cuda_backend.hpp"

namespace clfft::client::bench {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw Error("cuBLAS gave status {}", static_cast<int>(status));
}

// Row-major A B is column-major B A.
template <class Real>
void multiply(const auto& function, cublasHandle_t handle, const Gemm& gemm) {
  const auto m = static_cast<int>(gemm.m);
  const auto n = static_cast<int>(gemm.n);
  const auto k = static_cast<int>(gemm.k);
  const Real one = 1;
  const Real zero = 0;
  check(function(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, pointer_to<Real>(gemm.b), n, pointer_to<Real>(gemm.a),
                 k, &zero, pointer_to<Real>(gemm.c), n));
}

class CublasBackend : public CudaBackend {
 public:
  // The default mode keeps every bit of the mantissa; TF32 is a mode of its own.
  explicit CublasBackend(const Settings& settings) : CudaBackend(settings) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    handle_.reset(handle, cublasDestroy);
    check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  }

  [[nodiscard]] std::string version() const override {
    return fmt::format("{} without TF32, on {}", version_from(cublasGetProperty), device_name());
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    return std::make_unique<Call>([&gemm = dynamic_cast<const Gemm&>(operation), handle = handle_.get()] {
      if (gemm.is_double) return multiply<double>(cublasDgemm, handle, gemm);
      return multiply<float>(cublasSgemm, handle, gemm);
    });
  }

 private:
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CublasBackend>(settings); }

}  // namespace clfft::client::bench
