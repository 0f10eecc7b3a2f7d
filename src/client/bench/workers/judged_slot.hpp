#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bench/workers/slot.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {

// An operation whose result is judged in the worker, which then sends only the error.
class JudgedSlot : public Slot {
 public:
  JudgedSlot(Backend& backend, const Operation& operation) : operation_(operation), backend_(&backend) {}

  double plan() override {
    return seconds_of([&] { routine_ = backend_->plan_operation(operation_, operands_); });
  }

  double load_and_launch() override {
    const double seconds = JudgedSlot::time(1);
    operands_.result->poison();
    if (operands_.pivots) operands_.pivots->poison();
    backend_->finish();
    return seconds;
  }

  double time(std::size_t launches) override {
    return seconds_per_launch(launches, [&] { routine_->launch(); }, [&] { backend_->finish(); });
  }

  // To time the passes overwrites the result of the timed launches, so that is judged first.
  Json facts() override {
    settle();
    return routine_->facts();
  }

  void settle() override {
    if (!error_) error_ = error();
  }

  void send_output(const Channel& channel) override {
    channel.send_bytes(std::as_bytes(std::span(&error_.value(), 1)));
  }

 protected:
  [[nodiscard]] virtual double error() const = 0;

  template <class T>
  [[nodiscard]] std::shared_ptr<Memory> upload(const std::vector<T>& values) const {
    std::shared_ptr<Memory> memory = backend_->allocate(values.size() * sizeof(T));
    memory->write(0, std::as_bytes(std::span(values)));
    return memory;
  }

  template <class T>
  [[nodiscard]] static std::vector<T> download(Memory& memory, std::size_t count) {
    std::vector<T> values(count);
    memory.read(0, std::as_writable_bytes(std::span(values)));
    return values;
  }

  Operation operation_;
  Operands operands_;

 private:
  Backend* backend_;
  std::unique_ptr<Routine> routine_;
  std::optional<double> error_;
};

}  // namespace clfft::client::bench
