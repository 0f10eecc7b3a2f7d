#include "fft/kernel/tile_code.hpp"

#include <algorithm>

#include "fft/kernel/operations.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

class StepCode {
 public:
  StepCode(const TileContext& context, const Step& step, bool ends)
      : context_(context),
        block_(context.block),
        step_(step),
        ends_(ends),
        reads_memory_(&step == &context.sweep.steps.front()),
        writes_memory_(&step == &context.sweep.steps.back()),
        unroll_(ends ? 1 : step.unroll) {
    for (const Loop& loop : step.loops) extents_.push_back(ends && loop.dim == step.dim ? 1 : loop.extent);
  }

  void write() {
    if (product(extents_) == 0) return;
    block_.scope("", [&] {
      std::vector<Index> values(extents_.size());
      if (context_.sweep.tiling.threads > 1)
        share_out();
      else
        nest(values, values.size());
    });
  }

 private:
  // One work-item runs plain nested loops.
  void nest(std::vector<Index>& values, std::size_t depth) {
    if (depth == 0) return compute({{context_, step_, values, {}, ends_}});
    if (depth > 1)
      return block_.repeat(extents_[depth - 1], true, [&](const Index& value) {
        values[depth - 1] = value;
        nest(values, depth - 1);
      });
    const auto batch = [&](const Index& first, Count count) {
      std::vector<Repetition> repetitions;
      for (Count i = 0; i < count; ++i) {
        values[0] = first + i;
        repetitions.emplace_back(context_, step_, values, Mask(), ends_);
      }
      compute(repetitions);
    };
    const Count left_over = extents_[0] % unroll_;
    block_.repeat(extents_[0] / unroll_, true, [&](const Index& i) { batch(i * unroll_, unroll_); });
    batch(extents_[0] - left_over, left_over);
  }

  // Several work-items take the repetitions in turn, in rounds.
  void share_out() {
    const Count threads = context_.sweep.tiling.threads, total = product(extents_);
    const Index thread = Index::variable("thread", threads - 1);
    if (unroll_ == 1)
      return block_.repeat(ceil_div(total, threads), false, [&](const Index& round) {
        const Index turn = thread + round * threads;
        const Mask valid = less(block_, turn, total);
        when(block_, valid,
             [&] { compute({repetition(valid.always() ? turn : block_.bounded(turn.text(), total - 1), {})}); });
      });
    const auto batch = [&](const Index& first, Count rounds) {
      std::vector<Repetition> repetitions;
      for (Count round = 0; round < rounds; ++round) {
        const Index turn = first + thread + round * threads;
        const Mask valid = less(block_, turn, total);
        repetitions.push_back(repetition(
            valid.always() ? turn : block_.bounded(fmt::format("min({}, {})", turn.text(), total - 1), total - 1),
            valid));
      }
      compute(repetitions);
    };
    const Count whole = threads * unroll_, left_over = total % whole;
    block_.repeat(total / whole, false, [&](const Index& i) { batch(i * whole, unroll_); });
    batch(total - left_over, ceil_div(left_over, threads));
  }

  Repetition repetition(Index turn, const Mask& valid) {
    std::vector<Index> values;
    for (const Count extent : extents_) {
      const Block::Division parts = block_.divide(turn, extent);
      values.push_back(parts.remainder);
      turn = parts.quotient;
    }
    return {context_, step_, values, valid, ends_};
  }

  template <class T>
  static std::vector<T> gathered(const std::vector<Repetition>& repetitions,
                                 std::vector<T> (Repetition::*of)(const Domain&) const, const Domain& domain) {
    std::vector<T> all;
    for (const Repetition& repetition : repetitions)
      std::ranges::move((repetition.*of)(domain), std::back_inserter(all));
    return all;
  }

  void compute(const std::vector<Repetition>& repetitions) {
    if (repetitions.empty()) return;
    if (context_.is_cpu && !ends_)
      for (const Lookahead& lookahead : context_.lookaheads)
        lookahead.fetch_share(std::ssize(repetitions) * elements(step_));
    const Values in = reads_memory_
                          ? context_.reader.read(block_, gathered(repetitions, &Repetition::sites, step_.entry))
                          : context_.tile.load(block_, gathered(repetitions, &Repetition::places, step_.entry));
    const auto each = std::ssize(in) / std::ssize(repetitions);
    Values out;
    for (auto first = in.begin(); const Repetition& repetition : repetitions) {
      std::ranges::move(operate(context_, step_, repetition, {first, first + each}), std::back_inserter(out));
      first += each;
    }
    if (writes_memory_)
      context_.writer.write(block_, gathered(repetitions, &Repetition::sites, step_.exit), out);
    else
      context_.tile.store(block_, gathered(repetitions, &Repetition::places, step_.exit), out);
  }

  const TileContext& context_;
  Block& block_;
  const Step& step_;
  bool ends_, reads_memory_, writes_memory_;
  Count unroll_;
  std::vector<Count> extents_;
};

}  // namespace

void write_tile(const TileContext& context) {
  for (const Step& step : context.sweep.steps) {
    // In place, what one work-item has read another will overwrite, so the end of the reads is a global fence too.
    const bool reads_are_over = &step == context.sweep.steps.data() + 1;
    if (&step != &context.sweep.steps.front() && context.sweep.tiling.threads > 1)
      context.block.line("barrier(CLK_LOCAL_MEM_FENCE{});", reads_are_over ? " | CLK_GLOBAL_MEM_FENCE" : "");
    if (!context.is_cpu && reads_are_over)
      for (const Lookahead& lookahead : context.lookaheads) lookahead.fetch_all(context.sweep.tiling.threads);
    StepCode(context, step, false).write();
    if (step.kind == Step::Kind::untangle) StepCode(context, step, true).write();
  }
}

}  // namespace clfft::fft
