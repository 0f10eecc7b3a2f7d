// Reduces the steps of a tile to loops, with barriers between them. An iteration reads, operates and writes.
#include "fft/kernel/tile_code.hpp"

#include <algorithm>

#include "fft/kernel/operations.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

struct LoopWriter {
  const TileContext& context;
  const Step& step;
  bool unpaired;  // only the elements of an untangling step that have no partner
  Block& block = context.block;
  Count unroll = unpaired ? 1 : step.unroll;
  std::vector<Count> extents{};  // of the loops

  void write() {
    for (const Loop& loop : step.loops) extents.push_back(unpaired && loop.dim == step.dim ? 1 : loop.extent);
    if (product(extents) == 0) return;
    std::vector<Index> values(extents.size());
    block.scope("", [&] { context.sweep.tiling.threads > 1 ? share_out() : nest(values, values.size()); });
  }

  // One work-item runs plain nested loops.
  void nest(std::vector<Index>& values, std::size_t depth) {
    if (depth == 0) return compute({{context, step, values, {}, unpaired}});
    if (depth > 1)
      return block.repeat(extents[depth - 1], true, [&](const Index& value) {
        values[depth - 1] = value;
        nest(values, depth - 1);
      });
    const auto unrolled = [&](const Index& first, Count count) {
      std::vector<Iteration> iterations;
      for (Count i = 0; i < count; ++i) {
        values[0] = first + i;
        iterations.emplace_back(context, step, values, Mask(), unpaired);
      }
      compute(iterations);
    };
    const Count left_over = extents[0] % unroll;
    block.repeat(extents[0] / unroll, true, [&](const Index& i) { unrolled(i * unroll, unroll); });
    unrolled(extents[0] - left_over, left_over);
  }

  // Several work-items take the iterations in rounds: in round r, work-item t has number t + r * threads. One that is
  // left over in the last round skips it, or, where rounds are unrolled together, repeats the last iteration under a
  // mask.
  void share_out() {
    const Count threads = context.sweep.tiling.threads, total = product(extents);
    const Index thread = Index::variable("thread", threads - 1);
    if (unroll == 1)
      return block.repeat(ceil_div(total, threads), false, [&](const Index& round) {
        const Index number = thread + round * threads;
        const Mask valid = less(block, number, total);
        when(block, valid,
             [&] { compute({numbered(valid.always() ? number : block.bounded(number.text(), total - 1), {})}); });
      });
    const auto unrolled = [&](const Index& first, Count rounds) {
      std::vector<Iteration> iterations;
      for (Count round = 0; round < rounds; ++round) {
        const Index number = first + thread + round * threads;
        const Mask valid = less(block, number, total);
        iterations.push_back(numbered(
            valid.always() ? number : block.bounded(fmt::format("min({}, {})", number.text(), total - 1), total - 1),
            valid));
      }
      compute(iterations);
    };
    const Count whole = threads * unroll, left_over = total % whole;
    block.repeat(total / whole, false, [&](const Index& i) { unrolled(i * whole, unroll); });
    unrolled(total - left_over, ceil_div(left_over, threads));
  }

  // The iteration's number has the loops' values as its digits.
  Iteration numbered(Index number, const Mask& valid) {
    std::vector<Index> values;
    for (const Count extent : extents) {
      const Block::Division parts = block.divide(number, extent);
      values.push_back(parts.remainder);
      number = parts.quotient;
    }
    return {context, step, values, valid, unpaired};
  }

  template <class T>
  static std::vector<T> gathered(const std::vector<Iteration>& iterations,
                                 std::vector<T> (Iteration::*of)(const Domain&) const, const Domain& domain) {
    std::vector<T> all;
    for (const Iteration& iteration : iterations) std::ranges::move((iteration.*of)(domain), std::back_inserter(all));
    return all;
  }

  // All reads come first, so that they are in flight together and neighbours can move as one.
  void compute(const std::vector<Iteration>& iterations) {
    if (iterations.empty()) return;
    if (context.is_cpu && !unpaired)
      for (const Prefetch& prefetch : context.prefetches) prefetch.fetch_share(std::ssize(iterations) * elements(step));
    const Values in = &step == &context.sweep.steps.front()
                          ? context.reader.read(block, gathered(iterations, &Iteration::points, step.entry))
                          : context.tile.load(block, gathered(iterations, &Iteration::tile_accesses, step.entry));
    const auto each = std::ssize(in) / std::ssize(iterations);
    Values out;
    for (auto first = in.begin(); const Iteration& iteration : iterations) {
      std::ranges::move(operate(context, step, iteration, {first, first + each}), std::back_inserter(out));
      first += each;
    }
    if (&step == &context.sweep.steps.back())
      context.writer.write(block, gathered(iterations, &Iteration::points, step.exit), out);
    else
      context.tile.store(block, gathered(iterations, &Iteration::tile_accesses, step.exit), out);
  }
};

}  // namespace

void write_tile(const TileContext& context) {
  for (const Step& step : context.sweep.steps) {
    // In place, what one work-item has read another will overwrite, so the end of the reads is a global fence too.
    const bool reads_are_over = &step == context.sweep.steps.data() + 1;
    if (&step != &context.sweep.steps.front() && context.sweep.tiling.threads > 1)
      context.block.line("barrier(CLK_LOCAL_MEM_FENCE{});", reads_are_over ? " | CLK_GLOBAL_MEM_FENCE" : "");
    if (!context.is_cpu && reads_are_over)
      for (const Prefetch& prefetch : context.prefetches) prefetch.fetch_all(context.sweep.tiling.threads);
    LoopWriter{context, step, false}.write();
    if (step.kind == Step::Kind::untangle) LoopWriter{context, step, true}.write();
  }
}

}  // namespace clfft::fft
