#include "bench/workers/solver_slot.hpp"

#include "bench/workers/judged_slot.hpp"
#include "references/euler.hpp"
#include "references/queens.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

class QueensSlot : public JudgedSlot {
 public:
  QueensSlot(Backend& backend, const Operation& operation) : JudgedSlot(backend, operation) {
    operands_.result = backend.allocate(operation.result_bytes());
  }

 protected:
  [[nodiscard]] double error() const override {
    return download<cl_ulong>(*operands_.result, 1)[0] == published_queens(operation_.rows).total ? 0 : 1;
  }
};

template <class Real>
class FlowSlot : public JudgedSlot {
 public:
  FlowSlot(Backend& backend, const Operation& operation) : JudgedSlot(backend, operation) {
    operands_.result = backend.allocate(operation.result_bytes());
    operands_.mesh = std::make_shared<Mesh>(bump_mesh(operation.rows));
  }

  // Of one stage.
  double time(std::size_t launches) override {
    return JudgedSlot::time(launches) / (3 * static_cast<double>(benchmark_flow(*operands_.mesh).iterations));
  }

 protected:
  [[nodiscard]] double error() const override {
    const std::vector<double> expected = relax_on_host<double>(benchmark_flow(*operands_.mesh), host_threads());
    return state_difference(download<Real>(*operands_.result, expected.size()), expected);
  }
};

}  // namespace

std::unique_ptr<Slot> make_solver_slot(Backend& backend, const Operation& operation) {
  if (operation.kind == Operator::nqueens) return std::make_unique<QueensSlot>(backend, operation);
  if (operation.is_double) return std::make_unique<FlowSlot<double>>(backend, operation);
  return std::make_unique<FlowSlot<float>>(backend, operation);
}

clfftEuler benchmark_flow(const Mesh& mesh) {
  clfftEuler euler = mesh.descriptor();
  euler.mach = 1.2;
  euler.iterations = 20;
  return euler;
}

}  // namespace clfft::client::bench
