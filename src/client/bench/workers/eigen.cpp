// Eigen's sparse product on the host, which shares out the rows with OpenMP.
#include <Eigen/SparseCore>

#include "bench/operators/spmv.hpp"
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"

namespace clfft::client::bench {
namespace {

template <class Real>
std::unique_ptr<Routine> product(const Spmv& spmv) {
  using Vector = Eigen::Map<Eigen::Matrix<Real, Eigen::Dynamic, 1>>;
  const Sparse& pattern = spmv.matrix;
  const auto rows = static_cast<Eigen::Index>(pattern.rows());
  const auto columns = static_cast<Eigen::Index>(pattern.columns);
  return std::make_unique<Call>([=, &spmv, offsets = std::vector<int>(pattern.offsets.begin(), pattern.offsets.end()),
                                 indices = std::vector<int>(pattern.indices.begin(), pattern.indices.end())] {
    const Eigen::Map<const Eigen::SparseMatrix<Real, Eigen::RowMajor>> a(rows, columns, offsets.back(), offsets.data(),
                                                                         indices.data(), pointer_to<Real>(spmv.values));
    Vector(pointer_to<Real>(spmv.y), rows).noalias() = a * Vector(pointer_to<Real>(spmv.x), columns);
  });
}

class EigenBackend : public HostBackend {
 public:
  explicit EigenBackend(const Settings& settings) { Eigen::setNbThreads(static_cast<int>(settings.threads)); }

  [[nodiscard]] std::string version() const override {
    return fmt::format("{}.{}.{}, {} threads", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION,
                       Eigen::nbThreads());
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    const auto& spmv = dynamic_cast<const Spmv&>(operation);
    return spmv.is_double ? product<double>(spmv) : product<float>(spmv);
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<EigenBackend>(settings); }

}  // namespace clfft::client::bench
