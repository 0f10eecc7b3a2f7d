#include "dwarfs/resumable.hpp"
#include "formats/text.hpp"
#include "references/queens.hpp"
#include "system/error.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

std::size_t order_of(const Job& job) {
  for (const char* flag : {"output", "single", "double"})
    if (job.has(flag)) throw Error("--{} does not go with nqueens, which prints exact counts", flag);
  auto words = job.has("file") ? job.flags()["file"].as<std::vector<std::string>>() : std::vector<std::string>{};
  if (job.has("size")) words.push_back(std::to_string(count_of(job.flags(), "size")));
  if (words.size() != 1) throw Error("give one N, the side of the board, as in: clFFT-dwarfs nqueens 8");
  const std::size_t order = to_count(words[0]).value_or(0);
  if (order < 1 || order > CLFFT_QUEENS_MAX_ORDER)
    throw Error("N is a whole number from 1 to {}, not {}", CLFFT_QUEENS_MAX_ORDER, excerpt(words[0]));
  return order;
}

void run_nqueens(Job& job) {
  auto queens = blank<clfftQueens>();
  queens.order = order_of(job);
  std::vector<cl_ulong> counts;
  Pipeline pipeline(job.session());
  const Buffer buffer = pipeline.output(counts, 3);
  const OperatorPlan& plan = pipeline.add(clfftCreateQueensPlan, queens, {buffer});
  job.explain(pipeline);

  Resumable work(job, {fmt::format("nqueens {} {}", queens.order, plan.steps())}, plan.steps(), {bytes_of(counts)});
  job.session().write(buffer, counts);
  const auto take = [&](std::size_t first, std::size_t count) {
    plan.enqueue(first, count);
    return true;
  };
  work.run_in_strides("Counting", take, [&] { pipeline.download(); });

  const QueensCounts found{counts[0], counts[1]};
  job.report().say(fmt::format("{}-queen has {} solutions ({} unique)", queens.order, found.total, found.unique),
                   {{"order", queens.order}, {"total", found.total}, {"unique", found.unique}});
  work.forget();
  if (job.has("verify")) {
    const QueensCounts published = published_queens(queens.order);
    const int wrong = (found.total == published.total ? 0 : 1) + (found.unique == published.unique ? 0 : 1);
    job.report().judge("counts", "how many differ from the published ones", wrong, 0);
  }
  job.profile(pipeline, {.reference = "backtracking on the host",
                         .run_reference = [&] { (void)backtrack_queens(queens.order, host_threads()); }});
}

const Registered<Command> nqueens_command({
    .name = "nqueens",
    .arguments = "N [--checkpoint FILE]",
    .summary = "Counts the ways to place N queens, and can resume",
    .add_options = Resumable::add_options,
    .run = run_nqueens,
    .file = "N, the side of the board",
    .output = "not needed: the counts are printed",
    .size = "another way to give N",
    .is_exact = true,
    .place = 90,
});

}  // namespace
}  // namespace clfft::client::dwarfs
