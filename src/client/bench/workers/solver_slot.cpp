#include "bench/workers/solver_slot.hpp"

#include "common/euler.hpp"
#include "common/parallel.hpp"
#include "common/queens.hpp"
#include "common/timing.hpp"

namespace clfft::client::bench {
namespace {

class SolverSlot : public Slot {
 public:
  SolverSlot(Backend& backend, const Operation& operation) : backend_(&backend), operation_(operation) {
    operands_.result = backend.allocate(operation.result_bytes());
    if (operation.kind == Operator::cfd) operands_.mesh = std::make_shared<Mesh>(bump_mesh(operation.rows));
  }

  double plan() override {
    return seconds_of([&] { routine_ = backend_->plan_operation(operation_, operands_); });
  }

  double load_and_launch() override {
    const double seconds = time(1);
    operands_.result->poison();
    backend_->finish();
    return seconds;
  }

  double time(std::size_t launches) override {
    const double parts = operands_.mesh ? 3 * static_cast<double>(benchmark_flow(*operands_.mesh).iterations) : 1;
    return seconds_per_launch(launches, [&] { routine_->launch(); }, [&] { backend_->finish(); }) / parts;
  }

  Json facts() override { return routine_->facts(); }

  void settle() override {
    if (operands_.mesh)
      error_ = operation_.is_double ? state_error<double>() : state_error<float>();
    else
      error_ = result<cl_ulong>(1)[0] == published_queens(operation_.rows).total ? 0 : 1;
  }

  void send_output(const Channel& channel) override { channel.send_bytes(std::as_bytes(std::span(&error_, 1))); }

 private:
  template <class T>
  [[nodiscard]] std::vector<T> result(std::size_t count) const {
    std::vector<T> values(count);
    operands_.result->read(0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  template <class Real>
  [[nodiscard]] double state_error() const {
    const std::vector<double> expected = relax_on_host<double>(benchmark_flow(*operands_.mesh), host_threads());
    return state_difference(result<Real>(expected.size()), expected);
  }

  Backend* backend_;
  Operation operation_;
  Operands operands_;
  std::unique_ptr<Routine> routine_;
  double error_ = 0;
};

}  // namespace

std::unique_ptr<Slot> make_solver_slot(Backend& backend, const Operation& operation) {
  return std::make_unique<SolverSlot>(backend, operation);
}

clfftEuler benchmark_flow(const Mesh& mesh) {
  clfftEuler euler = mesh.descriptor();
  euler.mach = 1.2;
  euler.iterations = 20;
  return euler;
}

}  // namespace clfft::client::bench
