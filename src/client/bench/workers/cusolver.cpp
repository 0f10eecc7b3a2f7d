// cuSOLVER's getrf. It has no getri, so the inverse is getrf and then getrs on the identity.
#include <cusolverDn.h>

#include <optional>

#include "bench/operators/elimination.hpp"
#include "bench/workers/cuda_backend.hpp"

namespace clfft::client::bench {
namespace {

void check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) throw Error("cuSOLVER gave status {}", static_cast<int>(status));
}

template <class Real, auto WorkspaceSize, auto Getrf, auto Getrs>
class Solver : public Routine {
 public:
  Solver(cusolverDnHandle_t handle, const Elimination& operation)
      : handle_(handle),
        order_(static_cast<int>(operation.order)),
        operation_(&operation),
        factors_(operation.inverts ? std::make_shared<CudaMemory>(operation.result_bytes) : operation.matrix) {
    int elements = 0;
    check(WorkspaceSize(handle_, order_, order_, pointer_to<Real>(factors_), order_, &elements));
    workspace_ = std::make_shared<CudaMemory>((static_cast<std::size_t>(elements) + 1) * sizeof(Real));
    if (!operation.inverts) return;
    std::vector<Real> identity(operation.order * operation.order);
    for (std::size_t k = 0; k < operation.order; ++k) identity[k * (operation.order + 1)] = 1;
    identity_.emplace(operation.result_bytes).write(0, std::as_bytes(std::span(identity)));
  }

  void restore() override {
    if (!identity_) return;
    factors_->copy(0, *operation_->original, operation_->result_bytes);
    operation_->matrix->copy(0, *identity_, operation_->result_bytes);
  }

  // A zero pivot, which the status would tell of, fails the check of the result.
  void launch() override {
    Real* const factors = pointer_to<Real>(factors_);
    int* const pivots = pointer_to<int>(operation_->pivots);
    int* const status = pointer_to<int>(operation_->status);
    check(Getrf(handle_, order_, order_, factors, order_, pointer_to<Real>(workspace_), pivots, status));
    if (!identity_) return;
    check(Getrs(handle_, CUBLAS_OP_N, order_, order_, factors, order_, pivots, pointer_to<Real>(operation_->matrix),
                order_, status));
  }

 private:
  cusolverDnHandle_t handle_;
  int order_;
  const Elimination* operation_;
  Array factors_;
  Array workspace_;
  std::optional<CudaMemory> identity_;
};

using Single = Solver<float, cusolverDnSgetrf_bufferSize, cusolverDnSgetrf, cusolverDnSgetrs>;
using Double = Solver<double, cusolverDnDgetrf_bufferSize, cusolverDnDgetrf, cusolverDnDgetrs>;

class CusolverBackend : public CudaBackend {
 public:
  explicit CusolverBackend(const Settings& settings) : CudaBackend(settings) {
    cusolverDnHandle_t handle = nullptr;
    check(cusolverDnCreate(&handle));
    handle_.reset(handle, cusolverDnDestroy);
  }

  [[nodiscard]] std::string version() const override {
    return fmt::format("{} on {}", version_from(cusolverGetProperty), device_name());
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    const auto& elimination = dynamic_cast<const Elimination&>(operation);
    if (elimination.is_double) return std::make_unique<Double>(handle_.get(), elimination);
    return std::make_unique<Single>(handle_.get(), elimination);
  }

 private:
  std::shared_ptr<cusolverDnContext> handle_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CusolverBackend>(settings); }

}  // namespace clfft::client::bench
