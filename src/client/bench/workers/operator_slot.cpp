#include "bench/workers/operator_slot.hpp"

#include <optional>

#include "bench/workers/probe.hpp"
#include "bench/workers/solver_slot.hpp"
#include "bench/workers/swat_slot.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

template <class Real>
class OperatorSlot : public Slot {
 public:
  // The result's array comes first, so that a size which the device cannot hold fails before the host fills any.
  OperatorSlot(Backend& backend, const Operation& operation, bool explain)
      : backend_(&backend),
        operation_(operation),
        explain_(explain),
        operands_{.a = {}, .b = {}, .result = backend.allocate(operation.result_bytes()), .pivots = {}},
        input_(operation) {
    operands_.a = upload(input_.a);
    if (!input_.b.empty()) operands_.b = upload(input_.b);
    if (operation.eliminates()) operands_.pivots = backend.allocate(operation.rows * sizeof(int));
    poison();
  }

  double plan() override {
    return seconds_of([&] { routine_ = backend_->plan_operation(operation_, operands_); });
  }

  double load_and_launch() override {
    const double seconds = timed(1);
    poison();
    return seconds;
  }

  // Another process has had the device: one launch wins it back and warms the caches.
  double time(std::size_t launches) override {
    timed(1);
    if (!operation_.eliminates()) return timed(launches);
    double sum = 0;
    for (std::size_t launch = 0; launch < launches; ++launch) sum += timed(1);
    return sum / static_cast<double>(launches);
  }

  // To time the passes overwrites the result of the timed launches, so that is checked first.
  Json facts() override {
    if (explain_ && routine_->times_passes()) {
      settle();
      timed(1);
      restore();
    }
    return routine_->facts();
  }

  void settle() override {
    if (error_) return;
    OperationResult<Real> result{std::vector<Real>(operation_.rows * operation_.columns), {}, routine_->column_major()};
    operands_.result->read(0, std::as_writable_bytes(std::span(result.values)));
    if (operation_.is_lud()) {
      result.pivots.resize(operation_.rows);
      operands_.pivots->read(0, std::as_writable_bytes(std::span(result.pivots)));
      for (int& row : result.pivots) row -= routine_->first_row();
    }
    error_ = operation_error(operation_, input_, result);
  }

  void send_output(const Channel& channel) override {
    channel.send_bytes(std::as_bytes(std::span(&error_.value(), 1)));
  }

 private:
  [[nodiscard]] std::shared_ptr<Memory> upload(const std::vector<Real>& values) const {
    std::shared_ptr<Memory> memory = backend_->allocate(values.size() * sizeof(Real));
    memory->write(0, std::as_bytes(std::span(values)));
    return memory;
  }

  void poison() {
    operands_.result->poison();
    if (operands_.pivots) operands_.pivots->poison();
    backend_->finish();
  }

  void restore() {
    if (operation_.eliminates()) routine_->restore(operands_, operation_.result_bytes());
    backend_->finish();
  }

  double timed(std::size_t launches) {
    restore();
    return seconds_per_launch(launches, [&] { routine_->launch(); }, [&] { backend_->finish(); });
  }

  Backend* backend_;
  Operation operation_;
  bool explain_;
  Operands operands_;
  OperationInput<Real> input_;
  std::unique_ptr<Routine> routine_;
  std::optional<double> error_;
};

}  // namespace

std::unique_ptr<Slot> make_operator_slot(Backend& backend, const Operation& operation, bool explain) {
  if (operation.kind == Operator::swat) return make_swat_slot(backend, operation);
  if (operation.is_solver()) return make_solver_slot(backend, operation);
  if (operation.is_double) return std::make_unique<OperatorSlot<double>>(backend, operation, explain);
  return std::make_unique<OperatorSlot<float>>(backend, operation, explain);
}

}  // namespace clfft::client::bench
