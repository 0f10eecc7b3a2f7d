#include <optional>

#include "bench/operation.hpp"
#include "bench/workers/case.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

class OperationCase : public Case {
 public:
  OperationCase(Backend& backend, const std::string& name) : operands_{&backend}, operation_(operation_named(name)) {
    operation_->set_up(operands_);
    poison();  // Drivers allocate at first use, which is not to count as planning.
  }

  void plan() override { routine_ = operands_.backend->plan_operation(*operation_); }

  double load_and_launch() override {
    const double seconds = timed(1);
    poison();
    return seconds;
  }

  double time(std::size_t launches) override {
    warm_up();
    const std::size_t batches = operation_->in_place ? launches : 1;
    double sum = 0;
    for (std::size_t batch = 0; batch < batches; ++batch) sum += timed(launches / batches);
    return sum / static_cast<double>(batches * operation_->stages);
  }

  // To time the passes overwrites the result of the timed launches, so that is checked first.
  Json facts() override {
    Json facts = operation_->facts();
    if (routine_->times_passes()) {
      settle();
      warm_up();
      restore();
    }
    facts.update(routine_->facts());
    return facts;
  }

  void settle() override {
    if (!error_) error_ = operation_->error();
  }

  void send_output(const Channel& channel) override {
    channel.send_bytes(std::as_bytes(std::span(&error_.value(), 1)));
  }

 private:
  void poison() const {
    for (const Array& output : operands_.outputs) output->poison();
    operands_.backend->finish();
  }

  void restore() {
    operation_->restore();
    routine_->restore();
    operands_.backend->finish();
  }

  // Another process has had the device: one launch wins it back and warms the caches.
  void warm_up() {
    if (operation_->warms_up) timed(1);
  }

  double timed(std::size_t launches) {
    restore();
    return seconds_per_launch(launches, [&] { routine_->launch(); }, [&] { operands_.backend->finish(); });
  }

  Operands operands_;
  std::shared_ptr<Operation> operation_;
  std::unique_ptr<Routine> routine_;
  std::optional<double> error_;
};

}  // namespace

std::unique_ptr<Case> make_operation_case(Backend& backend, const Task& task) {
  return std::make_unique<OperationCase>(backend, task.operation);
}

}  // namespace clfft::client::bench
