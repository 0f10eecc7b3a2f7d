#include "bench/workers/swat_slot.hpp"

#include <atomic>

#include "bench/workers/judged_slot.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

class SwatSlot : public JudgedSlot {
 public:
  SwatSlot(Backend& backend, const Operation& operation) : JudgedSlot(backend, operation) {
    operands_.result = backend.allocate(operation.result_bytes());
    operands_.queries = std::make_shared<Sequences>(random_proteins(operation.columns, query_seed));
    operands_.subjects = std::make_shared<Sequences>(random_proteins(operation.rows, subject_seed));
    operands_.a = upload(operands_.queries->as_rows(0, operation.columns, operands_.queries->longest()));
  }

 protected:
  // A score that was never written is negative. The definition is too slow for all the others.
  [[nodiscard]] double error() const override {
    const auto scores = download<cl_int>(*operands_.result, operation_.rows * operation_.columns);
    std::atomic wrong = std::ranges::count_if(scores, [](cl_int score) { return score < 0; });
    const std::size_t samples = std::min<std::size_t>(scores.size(), 2000);
    const Scheme scheme = blosum62();
    for_each_in_parallel(samples, [&](std::size_t sample) {
      const std::size_t i = sample * scores.size() / samples;
      const Sequence query = (*operands_.queries)[i / operation_.rows];
      if (scores[i] != defined_score(scheme, query, (*operands_.subjects)[i % operation_.rows])) ++wrong;
    });
    return static_cast<double>(wrong);
  }
};

}  // namespace

std::unique_ptr<Slot> make_swat_slot(Backend& backend, const Operation& operation) {
  return std::make_unique<SwatSlot>(backend, operation);
}

}  // namespace clfft::client::bench
