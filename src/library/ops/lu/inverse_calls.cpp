// Gauss-Jordan elimination reduces [A | I] to [I | X]. Once a panel of A is a panel of I it holds no information, and
// the panel of I that begins to change at that moment takes its place. Exchanged rows of A are exchanged columns of X.
#include <algorithm>

#include "api/arguments.hpp"
#include "api/operator_plan.hpp"
#include "ops/lu/elimination.hpp"

namespace clfft::ops {
namespace {

constexpr Count step_columns = CLFFT_INVERSE_STEP_COLUMNS;

class BakedInverse : public Elimination {
 public:
  BakedInverse(const Factoring& problem, const Target& target)
      : Elimination(problem, target,
                    panel_workspace({target.device.info, problem.precision}, problem.a, problem.batch)),
        set_identity_(program_, "set_identity", mapping_.threads, copy_pass),
        gather_rows_(program_, "gather_rows", mapping_.threads, copy_pass),
        trace_(program_, "trace", mapping_.threads, summary_pass) {}

  void enqueue(runtime::Chain& chain, const Operands& operands) override {
    const Count order = problem_.a.rows, end = std::min(order, operands.end_step * step_columns);
    for (Count first = operands.first_step * step_columns; first < end; first += panels_.columns)
      eliminate(chain, operands, first, std::min(first + panels_.columns, end));
    if (end == order) restore_columns(chain, operands);
  }

  [[nodiscard]] Count scratch_bytes() const override {
    return workspace_bytes() + problem_.batch * problem_.a.rows * Count{sizeof(cl_int)};
  }

  [[nodiscard]] std::vector<std::string> pass_names() const override { return passes_and("trace pivots"); }

 private:
  [[nodiscard]] Count workspace_bytes() const { return panels_.span * fft::scalar_bytes(problem_.precision); }

  // The rows below are updated between the two triangular solves, exactly as in an LU, which keeps its stability.
  void eliminate(runtime::Chain& chain, const Operands& operands, Count first, Count end) {
    const View a(operands.buffers[0], problem_.a), pivots = pivots_at(operands.buffers[1], a.rows);
    const View panel = View(operands.scratch, panels_).column_range(0, end - first);
    const View square = panel.row_range(first, end), own_rows = a.row_range(first, end);
    fill(chain, copy_, panel, a.column_range(first, end));
    factoring_.enqueue(chain, panel.row_range(first, a.rows), first, pivots, operands.buffers[2]);
    rows_.exchange(chain, a, pivots, first, end);
    fill(chain, set_identity_, a.column_range(first, end).transposed(), first);
    rows_.solve(chain, square, {.lower = true, .unit = true}, own_rows);
    rows_.subtract(chain, panel.row_range(end, a.rows), own_rows, a.row_range(end, a.rows));
    rows_.solve(chain, square, {.lower = false, .unit = false}, own_rows);
    rows_.subtract(chain, panel.row_range(0, first), own_rows, a.row_range(0, first));
  }

  // Through the workspace, as many rows at a time as it has columns.
  void restore_columns(runtime::Chain& chain, const Operands& operands) {
    const View columns = View(operands.buffers[0], problem_.a).transposed();
    const Count order = columns.rows;
    const runtime::BufferAt after_workspace{operands.scratch.memory, operands.scratch.offset + workspace_bytes()};
    const View origins = pivots_at(after_workspace, order);
    trace_.launch(chain, fft::ceil_div(order, mapping_.threads * traced_) * problem_.batch, origins, order,
                  pivots_at(operands.buffers[1], order));
    for (Count first = 0; first < order; first += panels_.columns) {
      const View some = columns.column_range(first, std::min(first + panels_.columns, order));
      const View gathered = View(operands.scratch, panels_).column_range(0, some.columns);
      fill(chain, gather_rows_, gathered, some, origins);
      fill(chain, copy_, some, gathered);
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
  [[nodiscard]] Count step_count() const override { return fft::ceil_div(problem_.a.rows, step_columns); }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of A", problem_.a.span, fft::scalar_bytes(problem_.precision)},
            {"the buffer of pivots", problem_.batch * problem_.a.rows, sizeof(cl_int)},
            {"the status buffer", problem_.batch, sizeof(cl_int)}};
  }

  [[nodiscard]] std::unique_ptr<Executable> bake(const Target& target) const override {
    return baked_to_fit<BakedInverse>(problem_, target);
  }

 private:
  Factoring problem_;
};

}  // namespace
}  // namespace clfft::ops

clfftStatus clfftCreateInversePlan(clfftPlanHandle* plan, cl_context context, const clfftInverse* inverse) {
  using namespace clfft;
  return api::create_operator_plan(
      plan, context, [&] { return std::make_shared<ops::Inverse>(api::descriptor_at(inverse, "the clfftInverse")); });
}
