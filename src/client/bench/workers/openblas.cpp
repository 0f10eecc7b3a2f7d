// OpenBLAS on the host. The inverse is getrf and then getri.
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
#include "references/lapack.hpp"

namespace clfft::client::bench {
namespace {

template <class Real>
void compute(const Operation& operation, const Operands& operands) {
  Real* const result = pointer_to<Real>(operands.result);
  if (operation.kind == Operator::gemm) {
    lapack::gemm<Real>({operation.rows, operation.columns, operation.depth}, 1, pointer_to<Real>(operands.a),
                       pointer_to<Real>(operands.b), 0, result);
    return;
  }
  lapack::getrf(operation.rows, operation.rows, result, pointer_to<int>(operands.pivots));
  if (operation.kind == Operator::inverse) lapack::getri(operation.rows, result, pointer_to<int>(operands.pivots));
}

class OpenblasBackend : public HostBackend {
 public:
  explicit OpenblasBackend(const Settings& settings) { lapack::set_threads(settings.threads); }

  [[nodiscard]] std::string version() const override { return lapack::description(); }

  std::unique_ptr<Routine> plan_operation(const Operation& operation, const Operands& operands) override {
    return std::make_unique<Call>(
        [=] { (operation.is_double ? compute<double> : compute<float>)(operation, operands); });
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<OpenblasBackend>(settings); }

}  // namespace clfft::client::bench
