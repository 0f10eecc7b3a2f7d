// cuSPARSE's product on compressed rows with 32-bit offsets, by its default algorithm and after its preprocessing.
#include <cusparse.h>

#include "bench/operators/spmv.hpp"
#include "bench/workers/cuda_backend.hpp"

namespace clfft::client::bench {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw Error("cuSPARSE: {}", cusparseGetErrorString(status));
}

template <class Real>
class Product : public Routine {
 public:
  Product(cusparseHandle_t handle, const Spmv& spmv)
      : handle_(handle),
        offsets_(spmv.matrix.offsets.size() * sizeof(int)),
        indices_(spmv.matrix.entries() * sizeof(int)) {
    const Sparse& pattern = spmv.matrix;
    const std::vector<int> offsets(pattern.offsets.begin(), pattern.offsets.end());
    offsets_.write(0, std::as_bytes(std::span(offsets)));
    indices_.write(0, std::as_bytes(std::span(pattern.indices)));
    const auto rows = static_cast<std::int64_t>(pattern.rows());
    const auto columns = static_cast<std::int64_t>(pattern.columns);
    cusparseSpMatDescr_t a = nullptr;
    check(cusparseCreateCsr(&a, rows, columns, offsets.back(), offsets_.handle(), indices_.handle(),
                            spmv.values->handle(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            type));
    a_.reset(a, cusparseDestroySpMat);
    x_ = vector_in(*spmv.x, columns);
    y_ = vector_in(*spmv.y, rows);

    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    work_ = std::make_unique<CudaMemory>(std::max<std::size_t>(bytes, 1));
    call(cusparseSpMV_preprocess, work_->handle());
  }

  void launch() override { call(cusparseSpMV, work_->handle()); }

 private:
  static constexpr cudaDataType type = std::is_same_v<Real, double> ? CUDA_R_64F : CUDA_R_32F;

  static std::shared_ptr<cusparseDnVecDescr> vector_in(Memory& memory, std::int64_t length) {
    cusparseDnVecDescr_t vector = nullptr;
    check(cusparseCreateDnVec(&vector, length, memory.handle(), type));
    return {vector, cusparseDestroyDnVec};
  }

  void call(const auto& function, auto* last) const {
    const Real one = 1;
    const Real zero = 0;
    check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_.get(), x_.get(), &zero, y_.get(), type,
                   CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  cusparseHandle_t handle_;
  CudaMemory offsets_;
  CudaMemory indices_;
  std::unique_ptr<CudaMemory> work_;
  std::shared_ptr<cusparseSpMatDescr> a_;
  std::shared_ptr<cusparseDnVecDescr> x_;
  std::shared_ptr<cusparseDnVecDescr> y_;
};

class CusparseBackend : public CudaBackend {
 public:
  explicit CusparseBackend(const Settings& settings) : CudaBackend(settings) {
    cusparseHandle_t handle = nullptr;
    check(cusparseCreate(&handle));
    handle_.reset(handle, cusparseDestroy);
  }

  [[nodiscard]] std::string version() const override {
    return fmt::format("{}, on {}", version_from(cusparseGetProperty), device_name());
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    const auto& spmv = dynamic_cast<const Spmv&>(operation);
    if (spmv.is_double) return std::make_unique<Product<double>>(handle_.get(), spmv);
    return std::make_unique<Product<float>>(handle_.get(), spmv);
  }

 private:
  std::shared_ptr<cusparseContext> handle_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<CusparseBackend>(settings); }

}  // namespace clfft::client::bench
