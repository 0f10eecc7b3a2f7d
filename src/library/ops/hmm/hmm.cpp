#include <algorithm>

#include "ops/hmm/problem.hpp"
#include "ops/matrix.hpp"

namespace clfft::ops::hmm {
namespace {

Count model_size(std::uint64_t count, std::uint64_t most, const char* things) {
  if (count < 1 || count > most)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the model has {} {}, and must have from 1 to {}", count, things, most);
  return static_cast<Count>(count);
}

Pattern sequences_of(const clfftHmm& given, Count symbols, const ArrayReader& reader) {
  Pattern sequences = pattern_of(size_or_one(given.sequenceCount, "the number of sequences"), symbols, given.offsets,
                                 given.observations, {"sequence", "observations"}, reader);
  if (const auto empty = std::ranges::adjacent_find(sequences.offsets); empty != sequences.offsets.end())
    throw Error(CLFFT_INVALID_ARG_VALUE, "sequence {} is empty", empty - sequences.offsets.begin());
  static_cast<void>(size_of(sequences.entries(), "the number of observations"));
  return sequences;
}

class Hmm : public Operator {
 public:
  Hmm(const clfftHmm& given, const ArrayReader& reader)
      : iterations_(size_or_one(given.iterations, "the number of iterations")),
        problem_{.precision = precision_of(given.precision),
                 .task = base::one_of(given.task, CLFFT_HMM_TRAIN, CLFFT_HMM_DECODE, "task"),
                 .states = model_size(given.states, CLFFT_HMM_MAX_STATES, "states"),
                 .symbols = model_size(given.symbols, CLFFT_HMM_MAX_SYMBOLS, "symbols"),
                 .sequences = sequences_of(given, static_cast<Count>(given.symbols), reader)} {}

  [[nodiscard]] const char* name() const override { return "hmm"; }
  [[nodiscard]] bool needs_double() const override { return problem_.precision == Precision::f64; }
  [[nodiscard]] Count step_count() const override { return problem_.task == CLFFT_HMM_TRAIN ? iterations_ : 1; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(problem_.precision), states = problem_.states;
    const Need model{"the buffer of the model", states * (1 + states + problem_.symbols), bytes, Need::Use::plain,
                     true};
    const Need scores{"the buffer of scores", problem_.sequences.rows(), bytes, Need::Use::plain, true};
    if (problem_.task == CLFFT_HMM_TRAIN)
      return {model, {"the buffer of the history", iterations_, bytes, Need::Use::optional}};
    if (problem_.task == CLFFT_HMM_SCORE) return {model, scores};
    return {model, scores, {"the buffer of paths", problem_.sequences.entries(), sizeof(std::uint32_t)}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return bake_trellis(problem_, target);
  }

 private:
  Count iterations_;
  Problem problem_;
};

}  // namespace
}  // namespace clfft::ops::hmm

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftHmm& given, const ArrayReader& reader) {
  return std::make_shared<hmm::Hmm>(given, reader);
}

}  // namespace clfft::ops
