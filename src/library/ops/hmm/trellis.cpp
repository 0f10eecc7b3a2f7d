#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "ops/hmm/hmm.cl.hpp"
#include "ops/hmm/hmm_alone.cl.hpp"
#include "ops/hmm/hmm_counts.cl.hpp"
#include "ops/hmm/hmm_sweeps.cl.hpp"
#include "ops/hmm/hmm_teams.cl.hpp"
#include "ops/hmm/hmm_tree.cl.hpp"
#include "ops/hmm/hmm_wide.cl.hpp"
#include "ops/hmm/hmm_wide_sweeps.cl.hpp"
#include "ops/hmm/schedule.hpp"
#include "ops/kernels.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops::hmm {
namespace {

constexpr Count fan = 64;  // of `fold`

// Multiply-adds for each compute unit in a launch: a fraction of a second, even if each loads from memory.
constexpr Count launch_work = Count{1} << 28;
constexpr Count wide_work = 4;  // what a multiply-add of wide numbers counts for

Count packed_vectors(const Problem& problem, const Team& team) { return 2 * team.padded + 4 + problem.symbols; }

// The parts of the scratch, each as large as any batch needs it. The kernels' parameters have the same names.
struct Scratch {
  Scratch(const Problem& problem, const Team& team, const std::vector<Batch>& batches) {
    const Count real = scalar_bytes(problem.precision), vector = team.padded * real, wide_vector = 2 * vector;
    const auto take = [&](Count size) { return scratch + std::exchange(bytes, bytes + round_up(size, 256)); };
    Count rows = 0, pieces = 0, node_rows = 0, segment_count = 0;
    for (const Batch& batch : batches) {
      rows = std::max(rows, batch.rows.count);
      pieces = std::max(pieces, batch.pieces.count);
      node_rows = std::max(node_rows, batch.pieces.count * (batch.has_trees() ? 2 * problem.states : 1));
      segment_count = std::max(segment_count, batch.segments.count);
    }
    packed = take(packed_vectors(problem, team) * vector);
    nodes = take(node_rows * wide_vector);
    exponents = take(node_rows * Count{sizeof(std::int64_t)});
    entries = take(pieces * wide_vector);
    exits = take(pieces * wide_vector);
    if (problem.task != CLFFT_HMM_SCORE) befores = take(rows * wide_vector);
    if (problem.task != CLFFT_HMM_TRAIN) return;
    scales = take(rows * real);
    afters = befores + rows * vector;  // only wide befores need that half, and they have no afters
    posteriors = take(rows * vector);
    segments = take(segment_count * vector);
    scores = take(problem.sequences.rows() * real);
    emissions = take((problem.symbols + 1) * vector);
    transitions = take((1 + ceil_div(rows, team.pair_rows)) * team.padded * vector);  // their total, then each block's
  }

  Count bytes = 0;
  Slot packed, nodes, exponents, entries, exits, befores;
  Slot scales, afters, posteriors, segments, scores, emissions, transitions;
};

class Trellis : public Baked {
 public:
  Trellis(const Problem& problem, const Target& target)
      : Trellis(problem, target, Schedule(problem, Team(problem, target.device), target.device)) {}

  void enqueue(Executor& executor, const Operands& operands) override {
    executor_ = &executor;
    const Slot model = operand(0);
    const Count states = problem_->states, symbols = problem_->symbols, padded = team_.padded;
    for (Count iteration = operands.first_step; iteration < operands.end_step; ++iteration) {
      run(pack_, packed_vectors(*problem_, team_) * padded, 16, model, at_.packed, symbols);
      if (trains()) {
        run(clear_, padded * padded, 1, at_.transitions);
        run(clear_, (symbols + 1) * padded, 1, at_.emissions);
      }
      for (const Batch& batch : batches_) take(batch);
      if (!trains()) return;
      add_up(at_.scores, problem_->sequences.rows(), 1);
      run(update_, 1 + 2 * states, states + symbols, model, at_.transitions, at_.emissions, at_.scores, operand(1),
          symbols, iteration);
    }
  }

 private:
  // A kernel whose first parameters are a range of items.
  struct Stage {
    Kernel kernel;
    Count group_items = 1;
  };

  Trellis(const Problem& problem, const Target& target, Schedule schedule)
      : problem_(&problem),
        team_(problem, target.device),
        batches_(std::move(schedule.batches)),
        at_(problem, team_, batches_),
        units_(target.device.compute_units),
        item_threads_(std::min<Count>(target.device.is_cpu ? 8 : 64, target.device.max_group_size)),
        step_work_((team_.padded * team_.padded + 256) * (problem.precision == Precision::f64 ? 2 : 1)),
        launch_steps_(std::clamp<Count>(launch_work / (team_.in_group * step_work_) / (team_.lanes == 1 ? 16 : 1), 1,
                                        target.device.is_cpu ? 1 << 16 : 1 << 12)) {
    const bool has_trees = std::ranges::any_of(batches_, &Batch::has_trees);
    write_source(target, has_trees);
    add_stages(has_trees);
    program.description = fmt::format(
        "sweeps: {} batches, with {} pieces of {} sequences; a team is {} work-items of {} states, and a group {} "
        "teams\n",
        batches_.size(), schedule.pieces.size(), problem.sequences.rows(), team_.lanes, team_.chunks * team_.width,
        team_.in_group);
    observations_ = program.add_table(shared_table(problem.sequences.indices));
    pieces_ = program.add_table(std::move(schedule.pieces));
    order_ = program.add_table(std::move(schedule.order));
    segments_ = program.add_table(std::move(schedule.segments));
    symbols_ = program.add_table(std::move(schedule.symbols));
    program.scratch_bytes = at_.bytes;
  }

  [[nodiscard]] bool trains() const { return problem_->task == CLFFT_HMM_TRAIN; }
  [[nodiscard]] bool decodes() const { return problem_->task == CLFFT_HMM_DECODE; }

  // Scoring has the source of training, so that a program which does both compiles once.
  void write_source(const Target& target, bool has_trees) {
    std::vector<Count> counting(team_.width);
    std::iota(counting.begin(), counting.end(), 0);
    Source source(target, problem_->precision);
    source.define("STATES", problem_->states).define("PADDED", team_.padded).define("DECODES", decodes());
    source.define("WIDTH", team_.width).define("CHUNKS", team_.chunks).define("LANES", team_.lanes);
    source.define("TEAMS", team_.in_group).define("ITEM_THREADS", item_threads_).define("FAN", fan);
    source.define("DOUBLES", problem_->precision == Precision::f64)
        .define("VECTOR", fmt::format("real{}", team_.width));
    source.define("COUNTING", fmt::format("(VECTOR)({})", fmt::join(counting, ", ")));
    // rusticl 22.3 loses the value of a struct with padding that is assigned in a loop.
    source.define("UNPADDED", target.device.driver == runtime::Driver::rusticl ? "__attribute__((packed))" : "");
    source.add(cl_hmm).add(cl_hmm_wide).add(team_.lanes == 1 ? cl_hmm_alone : cl_hmm_teams);
    source.add(cl_hmm_sweeps).add(cl_hmm_wide_sweeps);
    if (has_trees) source.add(cl_hmm_tree);
    if (!decodes()) source.add(cl_hmm_counts);
    source.add_to(program);
  }

  void add_stages(bool has_trees) {
    const auto stage = [&](const char* name, bool by_teams = false) {
      program.pass_names.emplace_back(name);
      return Stage{Kernel(program, name, by_teams ? team_.lanes * team_.in_group : item_threads_,
                          static_cast<int>(program.pass_names.size()) - 1),
                   by_teams ? team_.in_group : item_threads_};
    };
    pack_ = stage("pack");
    forward_ = stage("forward", true);
    wide_forward_ = stage("wide_forward", true);
    if (has_trees) climb_ = stage("climb");
    conclude_ = stage("conclude");
    if (problem_->task == CLFFT_HMM_SCORE) return;
    if (has_trees) descend_ = stage("descend");
    backward_ = stage("backward", trains());
    wide_backward_ = stage("wide_backward", trains());
    if (!trains()) return;
    clear_ = stage("clear");
    pairs_ = stage("pairs");
    wide_pairs_ = stage("wide_pairs");
    fold_ = stage("fold");
    gather_ = stage("gather");
    update_ = stage("update");
  }

  // In as many launches as items of `item_work` multiply-adds need.
  template <class... Arguments>
  void run(Stage& stage, Count items, Count item_work, const Arguments&... arguments) {
    const Count most_groups = units_ * std::max<Count>(1, launch_work / (stage.group_items * item_work));
    const Count launch_items = stage.group_items * even_part(ceil_div(items, stage.group_items), most_groups);
    for (Count first = 0; first < items; first += launch_items) {
      const Count end = std::min(first + launch_items, items);
      stage.kernel.launch(*executor_, ceil_div(end - first, stage.group_items), first, end, arguments...);
    }
  }

  [[nodiscard]] Slot pieces_of(const Batch& batch) const { return pieces_ + batch.pieces.first * Count{sizeof(Piece)}; }
  [[nodiscard]] Count origins_of(const Batch& batch) const { return batch.has_trees() ? problem_->states : 1; }

  void take(const Batch& batch) {
    const Slot pieces = pieces_of(batch);
    const Count count = batch.pieces.count, states = problem_->states;
    const bool only_scores = problem_->task == CLFFT_HMM_SCORE;
    sweep_forward(batch, !only_scores && !batch.has_trees(), true);
    for (Count span = 1; span < batch.most_pieces; span *= 2)
      run(climb_, count * states, 2 * step_work_, pieces, at_.packed, at_.nodes, at_.exponents, count, span);
    run(conclude_, count, 16 * states, pieces, at_.packed, at_.nodes, at_.exponents, at_.entries, at_.exits,
        trains() ? at_.scores : operand(1), count, origins_of(batch));
    if (only_scores) return;
    for (Count span = ceil_power_of_two(batch.most_pieces) / 2; span > 0; span /= 2)
      run(descend_, count, 5 * step_work_, pieces, at_.packed, at_.nodes, at_.exponents, at_.entries, at_.exits, count,
          span);
    if (batch.has_trees()) sweep_forward(batch, true, false);
    sweep_backward(batch);
    if (trains()) add_counts(batch);
  }

  // Only the device knows whether the numbers are wide. So both kinds of kernel are launched, and one does nothing.
  void sweep_forward(const Batch& batch, bool keeps, bool checks) {
    const Slot model = operand(0), pieces = pieces_of(batch);
    const Count starts = keeps ? 1 : origins_of(batch), items = batch.pieces.count * starts;
    const Count work = step_work_ * std::min(launch_steps_, batch.longest);
    for (Count from = 0; from < batch.longest; from += launch_steps_)
      run(forward_, items, work, from, from + launch_steps_, pieces, observations_, at_.packed, at_.nodes,
          at_.exponents, at_.entries, at_.befores, at_.scales, Count{keeps ? 1 : 0}, starts, batch.rows.first,
          Count{checks ? 1 : 0});
    for (Count from = 0; from < batch.longest; from += launch_steps_)
      run(wide_forward_, items, wide_work * work, from, from + launch_steps_, pieces, observations_, model, at_.packed,
          at_.nodes, at_.entries, at_.befores, problem_->symbols, Count{keeps ? 1 : 0}, starts, batch.rows.first);
  }

  void sweep_backward(const Batch& batch) {
    const Slot model = operand(0), pieces = pieces_of(batch);
    const Count count = batch.pieces.count;
    const Count work = (decodes() ? 16 * problem_->states : step_work_) * std::min(launch_steps_, batch.longest);
    for (Count to = round_up(batch.longest, launch_steps_); to > 0; to -= launch_steps_) {
      const Count from = to - launch_steps_;
      if (decodes()) {
        run(backward_, count, work, from, to, pieces, at_.packed, at_.exits, at_.befores, operand(2), batch.rows.first);
        run(wide_backward_, count, work, from, to, pieces, model, at_.packed, at_.exits, at_.befores, operand(2),
            batch.rows.first);
      } else {
        run(backward_, count, work, from, to, pieces, observations_, at_.packed, at_.nodes, at_.exits, at_.befores,
            at_.scales, at_.afters, at_.posteriors, batch.rows.first);
        run(wide_backward_, count, wide_work * work, from, to, pieces, observations_, model, at_.packed, at_.nodes,
            at_.exits, at_.befores, at_.posteriors, problem_->symbols, batch.rows.first);
      }
    }
  }

  void add_counts(const Batch& batch) {
    const Count padded = team_.padded, vectors = padded / team_.width, tall = padded % 8 == 0 ? 8 : 4;
    const Count blocks = ceil_div(batch.rows.count, team_.pair_rows);
    const Slot counts = at_.transitions + padded * padded * scalar_bytes(problem_->precision);
    run(pairs_, blocks * vectors * padded / tall, team_.pair_rows * tall * team_.width, at_.packed, at_.befores,
        at_.afters, counts, batch.rows.count, team_.pair_rows);
    run(wide_pairs_, blocks * padded, wide_work * team_.pair_rows * padded, operand(0), at_.packed, at_.befores,
        at_.posteriors, counts, batch.rows.count, team_.pair_rows);
    add_up(at_.transitions, 1 + blocks, padded * padded);

    constexpr Count sum_bytes = sizeof(Sum);
    const auto sum_work = [&](Count terms, Span sums) { return 4 * team_.width * ceil_div(terms, sums.count); };
    run(gather_, batch.segments.count * vectors, sum_work(batch.rows.count, batch.segments),
        segments_ + batch.segments.first * sum_bytes, order_, at_.posteriors, at_.segments);
    run(gather_, batch.symbols.count * vectors, sum_work(batch.segments.count, batch.symbols),
        symbols_ + batch.symbols.first * sum_bytes, Slot{}, at_.segments, at_.emissions);
  }

  // Leaves the sum in the first array.
  void add_up(Slot arrays, Count count, Count size) {
    for (Count stride = 1; stride < count; stride *= fan)
      run(fold_, ceil_div(count, stride * fan) * size, 4 * fan, arrays, count, size, stride);
  }

  const Problem* problem_;  // the operator's, which outlives this
  Team team_;
  std::vector<Batch> batches_;
  Scratch at_;
  Count units_, item_threads_;
  Count step_work_, launch_steps_;  // of a team
  Slot observations_, pieces_, order_, segments_, symbols_;
  Stage pack_, forward_, climb_, conclude_, descend_, backward_, clear_, pairs_, fold_, gather_, update_;
  Stage wide_forward_, wide_backward_, wide_pairs_;
  Executor* executor_ = nullptr;  // of the run that is being enqueued
};

}  // namespace

std::unique_ptr<Baked> bake_trellis(const Problem& problem, const Target& target) {
  // Before the schedule, which takes long to sort many observations. Some batch holds the longest sequence.
  Batch least;
  for (Count sequence = 0; sequence < problem.sequences.rows(); ++sequence)
    least.rows.count = std::max(least.rows.count, problem.sequences.length(sequence));
  runtime::check_scratch("hmm", "at least ", Scratch(problem, Team(problem, target.device), {least}).bytes,
                         target.device);
  return std::make_unique<Trellis>(problem, target);
}

}  // namespace clfft::ops::hmm
