// Plain C++ on the host, for the operators that no library offers.
#include "bench/workers/call.hpp"
#include "bench/workers/host_backend.hpp"
#include "bench/workers/solver_slot.hpp"
#include "references/euler.hpp"
#include "references/queens.hpp"

namespace clfft::client::bench {
namespace {

template <class Real>
void relax(const Operands& operands, unsigned threads) {
  std::ranges::copy(relax_on_host<Real>(benchmark_flow(*operands.mesh), threads), pointer_to<Real>(operands.result));
}

class LoopsBackend : public HostBackend {
 public:
  explicit LoopsBackend(const Settings& settings) : threads_(settings.threads) {}

  [[nodiscard]] std::string version() const override { return fmt::format("plain C++, {} threads", threads_); }

  std::unique_ptr<Routine> plan_operation(const Operation& operation, const Operands& operands) override {
    return std::make_unique<Call>([operation, operands, threads = threads_] {
      if (operation.kind == Operator::cfd)
        (operation.is_double ? relax<double> : relax<float>)(operands, threads);
      else
        *pointer_to<cl_ulong>(operands.result) = backtrack_queens(operation.rows, threads);
    });
  }

 private:
  unsigned threads_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<LoopsBackend>(settings); }

}  // namespace clfft::client::bench
