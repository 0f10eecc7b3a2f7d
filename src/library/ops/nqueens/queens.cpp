#include <algorithm>
#include <limits>

#include "ops/kernels.hpp"
#include "ops/nqueens/frames.hpp"
#include "ops/nqueens/queens_cpu.cl.hpp"
#include "ops/nqueens/queens_gpu.cl.hpp"
#include "ops/nqueens/queens_nodes.cl.hpp"
#include "ops/nqueens/queens_turned.cl.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops::nqueens {
namespace {

constexpr Count step_candidates = 256;
constexpr Count node_bytes = 4 * sizeof(std::uint32_t);
constexpr Count closing_bursts = 2048;  // of a work-item, in a launch that has no candidates left to draw

// On a GPU, a work-item keeps a node and a row's word in local memory for each row that it searches.
Count threads_for(const Division& division, const DeviceInfo& device) {
  const Count bytes = division.searched_rows * (node_bytes + Count{sizeof(std::uint32_t)});
  const Count most = std::min({Count{128}, device.max_group_size, device.local_bytes / bytes});
  return device.is_cpu ? 1 : floor_power_of_two(std::max<Count>(most, 1));
}

// As many as hold up to 2^27 placements for each compute unit: 30 ms on an H100. By sampling, a candidate holds 2^16 on
// average at N = 19, and less than a quarter as many for each queen fewer. From there on, each queen more halves them,
// until every third adds a searched row.
Count launch_candidates_for(int order, const DeviceInfo& device) {
  const int doublings = order < 19 ? std::min(2 * (19 - order), 6) : (order - 19) % 3;
  return std::min(device.compute_units << (11 + doublings), Count{1} << 30);
}

class BakedQueens : public Baked {
 public:
  BakedQueens(const Division& division, const Target& target)
      : candidates_(division.candidates()),
        threads_(threads_for(division, target.device)),
        parked_bytes_(target.device.is_cpu ? 0 : threads_ * (division.searched_rows + 1) * node_bytes),
        groups_(std::min({target.device.compute_units * (target.device.is_cpu ? 1 : 8), ceil_div(candidates_, threads_),
                          std::max<Count>(target.device.max_buffer_bytes / (parked_bytes_ + node_bytes), 1)})),
        launch_candidates_(launch_candidates_for(division.order, target.device)),
        // The slowest candidate of 13 rows is about one such launch, and each further row takes four times as long.
        closing_launches_(target.device.is_cpu ? 1 : Count{1} << 2 * std::max(division.searched_rows - 13, 0)),
        launch_turned_items_(target.device.compute_units << 14),
        frames_(program.add_table(division.frames)) {
    program.description = fmt::format("search: {} frames, {} candidates of {} rows, {} groups of {}\n",
                                      division.frame_count(), candidates_, division.searched_rows, groups_, threads_);
    const int given_rows = std::max(std::min(division.order / 2, 4), division.order / 2 - 7);
    for (int row = 0; row < given_rows; ++row) turned_items_ *= division.order;

    Source source(target, Precision::f32);
    source.define("ORDER", division.order).define("THREADS", threads_).define("GIVEN_ROWS", given_rows);
    source.define("OPEN_ROWS", division.open_rows).define("SEARCHED_ROWS", division.searched_rows);
    source.define("FRAMES", division.frame_count()).define("FRAME_WORDS", division.frame_words());
    source.define("FIRST_SQUARE_BIT", first_square_bit);
    source.add(cl_queens_nodes).add(target.device.is_cpu ? cl_queens_cpu : cl_queens_gpu).add(cl_queens_turned);
    source.add_to(program);
    search_ = Kernel(program, "search", threads_, 0);
    search_turned_ = Kernel(program, "search_turned", threads_, 1);
    tally_ = Kernel(program, "tally", 1, 2);
    program.scratch_bytes = node_bytes + groups_ * parked_bytes_;
    program.pass_names = {"search", "search turned", "tally"};
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const Slot counts = operand(0);
    const Count begin = operands.first_step * step_candidates;
    const Count end = std::min(operands.end_step * step_candidates, candidates_);
    const Count groups = std::min(groups_, ceil_div(end - begin, threads_));
    Count first = begin;
    for (Count left = ceil_div(end - begin, launch_candidates_) + closing_launches_ - 1; left > 0; --left) {
      const Count count = std::min(launch_candidates_, end - first);
      const Count bursts = first + count == end ? closing_bursts : 0;
      const Count patience = left == 1 ? std::numeric_limits<Count>::max() : bursts;
      tally_.launch(executor, 1, counts, scratch, Count{first == 0 ? 1 : 0});
      search_.launch(executor, groups, frames_, counts, scratch, first, count, Count{first > begin ? 1 : 0}, patience);
      first += count;
    }
    for (Count item = 0; end == candidates_ && item < turned_items_; item += launch_turned_items_)
      search_turned_.launch(executor, ceil_div(std::min(launch_turned_items_, turned_items_ - item), threads_), counts,
                            item);
    tally_.launch(executor, 1, counts, scratch, Count{0});
  }

 private:
  Count candidates_, threads_, parked_bytes_, groups_, launch_candidates_, closing_launches_, launch_turned_items_;
  Count turned_items_ = 1;
  Slot frames_;
  Kernel search_, search_turned_, tally_;
};

int order_of(const clfftQueens& queens) {
  if (queens.order < 1 || queens.order > CLFFT_QUEENS_MAX_ORDER)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the order of the board is {}, and must be from 1 to {}", queens.order,
                CLFFT_QUEENS_MAX_ORDER);
  return static_cast<int>(queens.order);
}

class Queens : public Operator {
 public:
  explicit Queens(const clfftQueens& queens) : division_(order_of(queens)) {}

  [[nodiscard]] const char* name() const override { return "nqueens"; }
  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of counts", 3, sizeof(std::uint64_t)}};
  }
  [[nodiscard]] Count step_count() const override { return ceil_div(division_.candidates(), step_candidates); }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedQueens>(division_, target);
  }

 private:
  Division division_;
};

}  // namespace
}  // namespace clfft::ops::nqueens

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftQueens& given, const ArrayReader& /*reader*/) {
  return std::make_shared<nqueens::Queens>(given);
}

}  // namespace clfft::ops
