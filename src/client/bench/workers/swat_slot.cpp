#include "bench/workers/swat_slot.hpp"

#include <atomic>

#include "common/parallel.hpp"
#include "common/timing.hpp"

namespace clfft::client::bench {
namespace {

class SwatSlot : public Slot {
 public:
  SwatSlot(Backend& backend, const Operation& operation) : backend_(&backend), operation_(operation) {
    operands_.result = backend.allocate(operation.result_bytes());
    operands_.queries = std::make_shared<Sequences>(random_proteins(operation.columns, query_seed));
    operands_.subjects = std::make_shared<Sequences>(random_proteins(operation.rows, subject_seed));
    const auto rows = operands_.queries->as_rows(0, operation.columns, operands_.queries->longest());
    operands_.a = backend.allocate(rows.size());
    operands_.a->write(0, std::as_bytes(std::span(rows)));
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
    return seconds_per_launch(launches, [&] { routine_->launch(); }, [&] { backend_->finish(); });
  }

  Json facts() override { return routine_->facts(); }

  // A score that was never written is negative. The definition is too slow for all the others.
  void settle() override {
    std::vector<cl_int> scores(operation_.rows * operation_.columns);
    operands_.result->read(0, std::as_writable_bytes(std::span(scores)));
    std::atomic wrong = std::ranges::count_if(scores, [](cl_int score) { return score < 0; });
    const std::size_t samples = std::min<std::size_t>(scores.size(), 2000);
    const Scheme scheme = blosum62();
    for_each_in_parallel(samples, [&](std::size_t sample) {
      const std::size_t i = sample * scores.size() / samples;
      const Sequence query = (*operands_.queries)[i / operation_.rows];
      if (scores[i] != defined_score(scheme, query, (*operands_.subjects)[i % operation_.rows])) ++wrong;
    });
    error_ = static_cast<double>(wrong);
  }

  void send_output(const Channel& channel) override { channel.send_bytes(std::as_bytes(std::span(&error_, 1))); }

 private:
  Backend* backend_;
  Operation operation_;
  Operands operands_;
  std::unique_ptr<Routine> routine_;
  double error_ = 0;
};

}  // namespace

std::unique_ptr<Slot> make_swat_slot(Backend& backend, const Operation& operation) {
  return std::make_unique<SwatSlot>(backend, operation);
}

}  // namespace clfft::client::bench
