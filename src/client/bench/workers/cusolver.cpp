// cuSOLVER's getrf. It has no getri, so the inverse is getrf and then getrs on the identity.
#include <cusolverDn.h>

#include <optional>

#include "bench/workers/call.hpp"
#include "bench/workers/cuda_backend.hpp"

namespace clfft::client::bench {
namespace {

void check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) throw Error("cuSOLVER gave status {}", static_cast<int>(status));
}

template <class Real, auto WorkspaceSize, auto Getrf, auto Getrs>
class Elimination : public Routine {
 public:
  Elimination(cusolverDnHandle_t handle, const Operation& operation, const Operands& operands)
      : handle_(handle),
        order_(static_cast<int>(operation.rows)),
        operands_(operands),
        factors_(operation.is_lud() ? operands.result : std::make_shared<CudaMemory>(operation.result_bytes())) {
    int elements = 0;
    check(WorkspaceSize(handle_, order_, order_, pointer_to<Real>(factors_), order_, &elements));
    workspace_ = std::make_shared<CudaMemory>((static_cast<std::size_t>(elements) + 1) * sizeof(Real));
    if (operation.is_lud()) return;
    std::vector<Real> identity(operation.rows * operation.rows);
    for (std::size_t k = 0; k < operation.rows; ++k) identity[k * (operation.rows + 1)] = 1;
    identity_.emplace(operation.result_bytes()).write(0, std::as_bytes(std::span(identity)));
  }

  void restore(const Operands& operands, std::size_t bytes) override {
    factors_->copy(0, *operands.a, bytes);
    if (identity_) operands.result->copy(0, *identity_, bytes);
  }

  // A zero pivot, which the status would tell of, fails the check of the result.
  void launch() override {
    Real* const factors = pointer_to<Real>(factors_);
    int* const pivots = pointer_to<int>(operands_.pivots);
    int* const status = pointer_to<int>(status_);
    check(Getrf(handle_, order_, order_, factors, order_, pointer_to<Real>(workspace_), pivots, status));
    if (!identity_) return;
    check(Getrs(handle_, CUBLAS_OP_N, order_, order_, factors, order_, pivots, pointer_to<Real>(operands_.result),
                order_, status));
  }

 private:
  cusolverDnHandle_t handle_;
  int order_;
  Operands operands_;
  std::shared_ptr<Memory> factors_;
  std::shared_ptr<Memory> workspace_;
  std::shared_ptr<Memory> status_ = std::make_shared<CudaMemory>(sizeof(int));
  std::optional<CudaMemory> identity_;
};

using Single = Elimination<float, cusolverDnSgetrf_bufferSize, cusolverDnSgetrf, cusolverDnSgetrs>;
using Double = Elimination<double, cusolverDnDgetrf_bufferSize, cusolverDnDgetrf, cusolverDnDgetrs>;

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

  std::unique_ptr<Routine> plan_operation(const Operation& operation, const Operands& operands) override {
    if (operation.is_double) return std::make_unique<Double>(handle_.get(), operation, operands);
    return std::make_unique<Single>(handle_.get(), operation, operands);
  }

 private:
  std::shared_ptr<cusolverDnContext> handle_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CusolverBackend>(settings); }

}  // namespace clfft::client::bench
