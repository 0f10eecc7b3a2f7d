// Gauss-Jordan elimination reduces [A | I] to [I | X]. Once a panel of A is a panel of I it holds no information, and
// the panel of I that begins to change at that moment takes its place. Exchanged rows of A are exchanged columns of X.
#include <algorithm>

#include "ops/lu/elimination.hpp"

namespace clfft::ops {
namespace {

constexpr Count step_columns = CLFFT_INVERSE_STEP_COLUMNS;

class BakedInverse : public Elimination {
 public:
  BakedInverse(const Factoring& problem, const Target& target)
      : Elimination(problem, target, panel_workspace({target.device, problem.precision}, problem.a, problem.batch),
                    "trace pivots"),
        set_identity_(program, "set_identity", mapping_.threads, copy_pass),
        gather_rows_(program, "gather_rows", mapping_.threads, copy_pass),
        trace_(program, "trace", mapping_.threads, summary_pass) {
    program.scratch_bytes = workspace_bytes() + problem_.batch * problem_.a.rows * Count{sizeof(std::int32_t)};
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const Count order = problem_.a.rows, end = std::min(order, operands.end_step * step_columns);
    for (Count first = operands.first_step * step_columns; first < end; first += panels_.columns)
      eliminate(executor, first, std::min(first + panels_.columns, end));
    if (end == order) restore_columns(executor);
  }

 private:
  [[nodiscard]] Count workspace_bytes() const { return panels_.span * scalar_bytes(problem_.precision); }

  // The rows below are updated between the two triangular solves, exactly as in an LU, which keeps its stability.
  void eliminate(Executor& executor, Count first, Count end) {
    const View a(operand(0), problem_.a), pivots = pivots_at(operand(1), a.rows);
    const View panel = View(scratch, panels_).column_range(0, end - first);
    const View square = panel.row_range(first, end), own_rows = a.row_range(first, end);
    fill(executor, copy_, panel, a.column_range(first, end));
    factoring_.enqueue(executor, panel.row_range(first, a.rows), first, pivots, operand(2));
    rows_.exchange(executor, a, pivots, first, end);
    fill(executor, set_identity_, a.column_range(first, end).transposed(), first);
    rows_.solve(executor, square, {.lower = true, .unit = true}, own_rows);
    rows_.subtract(executor, panel.row_range(end, a.rows), own_rows, a.row_range(end, a.rows));
    rows_.solve(executor, square, {.lower = false, .unit = false}, own_rows);
    rows_.subtract(executor, panel.row_range(0, first), own_rows, a.row_range(0, first));
  }

  // Through the workspace, as many rows at a time as it has columns.
  void restore_columns(Executor& executor) {
    const View columns = View(operand(0), problem_.a).transposed();
    const Count order = columns.rows;
    const View origins = pivots_at(scratch + workspace_bytes(), order);
    trace_.launch(executor, ceil_div(order, mapping_.threads * traced_) * problem_.batch, origins, order,
                  pivots_at(operand(1), order));
    for (Count first = 0; first < order; first += panels_.columns) {
      const View some = columns.column_range(first, std::min(first + panels_.columns, order));
      const View gathered = View(scratch, panels_).column_range(0, some.columns);
      fill(executor, gather_rows_, gathered, some, origins);
      fill(executor, copy_, some, gathered);
    }
  }

  Kernel set_identity_, gather_rows_, trace_;
};

class Inverse : public Operator {
 public:
  explicit Inverse(const clfftInverse& inverse)
      : problem_{precision_of(inverse.precision), size_or_one(inverse.batch, "the batch"), {}} {
    const Count order = size_of(inverse.order, "the order");
    problem_.a = matrix_of(order, order, problem_.batch, inverse.a, "A");
  }

  [[nodiscard]] const char* name() const override { return "inverse"; }
  [[nodiscard]] bool needs_double() const override { return problem_.precision == Precision::f64; }
  [[nodiscard]] Count step_count() const override { return ceil_div(problem_.a.rows, step_columns); }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of A", problem_.a.span, scalar_bytes(problem_.precision)},
            {"the buffer of pivots", problem_.batch * problem_.a.rows, sizeof(std::int32_t)},
            {"the status buffer", problem_.batch, sizeof(std::int32_t)}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedInverse>(problem_, target);
  }

 private:
  Factoring problem_;
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftInverse& given, const ArrayReader& /*reader*/) {
  return std::make_shared<Inverse>(given);
}

}  // namespace clfft::ops
