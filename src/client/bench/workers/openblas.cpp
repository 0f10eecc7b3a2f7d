// OpenBLAS on the host. The inverse is getrf and then getri.
#include "bench/operators/elimination.hpp"
#include "bench/operators/gemm.hpp"
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
#include "references/lapack.hpp"

namespace clfft::client::bench {
namespace {

template <class Real>
void compute(const Operation& operation) {
  if (const auto* gemm = dynamic_cast<const Gemm*>(&operation)) {
    return lapack::gemm<Real>({gemm->m, gemm->n, gemm->k}, 1, pointer_to<Real>(gemm->a), pointer_to<Real>(gemm->b), 0,
                              pointer_to<Real>(gemm->c));
  }
  const auto& lu = dynamic_cast<const Elimination&>(operation);
  lapack::getrf(lu.order, lu.order, pointer_to<Real>(lu.matrix), pointer_to<int>(lu.pivots));
  if (lu.inverts) lapack::getri(lu.order, pointer_to<Real>(lu.matrix), pointer_to<int>(lu.pivots));
}

class OpenblasBackend : public HostBackend {
 public:
  explicit OpenblasBackend(const Settings& settings) { lapack::set_threads(settings.threads); }

  [[nodiscard]] std::string version() const override { return lapack::description(); }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    return std::make_unique<Call>([&] { (operation.is_double ? compute<double> : compute<float>)(operation); });
  }
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<OpenblasBackend>(settings); }

}  // namespace clfft::client::bench
