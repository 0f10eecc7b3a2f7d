#include <algorithm>

#include "api/arguments.hpp"
#include "api/operator_plan.hpp"
#include "ops/lu/elimination.hpp"

namespace clfft::ops {
namespace {

// A matrix that is a single panel needs no copy, if it is small or lies by columns already.
bool stays_in_place(const Matrix& a, const DenseMapping& mapping) {
  constexpr Count few_rows = 64;
  return a.columns <= std::min(a.rows, panel_width(mapping)) && (a.row_stride == 1 || a.rows <= few_rows);
}

Matrix panels_of(const Factoring& problem, const DenseMapping& mapping) {
  return stays_in_place(problem.a, mapping) ? problem.a : panel_workspace(mapping, problem.a, problem.batch);
}

class BakedLu : public Elimination {
 public:
  BakedLu(const Factoring& problem, const Target& target)
      : Elimination(problem, target, panels_of(problem, {target.device.info, problem.precision})),
        in_place_(stays_in_place(problem.a, mapping_)),
        determinant_(program_, "determinant", mapping_.threads, summary_pass) {}

  void enqueue(runtime::Chain& chain, const Operands& operands) override {
    const View a(operands.buffers[0], problem_.a);
    const Count diagonal = std::min(a.rows, a.columns);
    const View pivots = pivots_at(operands.buffers[1], diagonal);
    if (in_place_) {
      factoring_.enqueue(chain, a, 0, pivots, operands.buffers[2]);
    } else {
      for (Count first = 0; first < diagonal; first += panels_.columns)
        eliminate(chain, operands, pivots, first, std::min(first + panels_.columns, diagonal));
    }
    if (operands.buffers.size() > 3 && operands.buffers[3].memory() != nullptr)
      determinant_.launch(chain, fft::ceil_div(problem_.batch, mapping_.threads), a, diagonal, problem_.batch, pivots,
                          operands.buffers[3]);
  }

  [[nodiscard]] Count scratch_bytes() const override {
    return in_place_ ? 0 : panels_.span * fft::scalar_bytes(problem_.precision);
  }

  [[nodiscard]] std::vector<std::string> pass_names() const override { return passes_and("determinant"); }

 private:
  void eliminate(runtime::Chain& chain, const Operands& operands, const View& pivots, Count first, Count end) {
    const View a(operands.buffers[0], problem_.a);
    const View home = a.part(first, first, a.rows - first, end - first), right = a.column_range(end, a.columns);
    const View panel = View(operands.scratch, panels_).part(first, 0, home.rows, home.columns);
    fill(chain, copy_, panel, home);
    factoring_.enqueue(chain, panel, first, pivots, operands.buffers[2]);
    if (problem_.pivoting && a.columns > home.columns) rows_.exchange(chain, a, pivots, first, end);
    fill(chain, copy_, home, panel);
    rows_.solve(chain, panel.row_range(0, home.columns), {.lower = true, .unit = true}, right.row_range(first, end));
    rows_.subtract(chain, panel.row_range(home.columns, home.rows), right.row_range(first, end),
                   right.row_range(end, a.rows));
  }

  bool in_place_;
  Kernel determinant_;
};

class Lu : public Operator {
 public:
  explicit Lu(const clfftLu& lu)
      : problem_{precision_of(lu.precision), size_or_one(lu.batch, "the batch"), {}, lu.noPivoting == 0} {
    problem_.a =
        matrix_of(size_of(lu.rows, "rows"), size_of(lu.columns, "columns"), problem_.batch, lu.a, "A", lu.major);
  }

  [[nodiscard]] const char* name() const override { return "lu"; }
  [[nodiscard]] bool needs_double() const override { return problem_.precision == Precision::f64; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const auto& [precision, batch, a, pivoting] = problem_;
    const Count bytes = fft::scalar_bytes(precision);
    std::vector<Need> list{{"the buffer of A", a.span, bytes},
                           {"the buffer of pivots", batch * std::min(a.rows, a.columns), sizeof(cl_int)},
                           {"the status buffer", batch, sizeof(cl_int)}};
    if (a.rows == a.columns) list.push_back({"the buffer of determinants", 2 * batch, bytes, Need::Use::optional});
    return list;
  }

  [[nodiscard]] std::unique_ptr<Executable> bake(const Target& target) const override {
    return baked_to_fit<BakedLu>(problem_, target);
  }

 private:
  Factoring problem_;
};

}  // namespace
}  // namespace clfft::ops

clfftStatus clfftCreateLuPlan(clfftPlanHandle* plan, cl_context context, const clfftLu* lu) {
  using namespace clfft;
  return api::create_operator_plan(plan, context,
                                   [&] { return std::make_shared<ops::Lu>(api::descriptor_at(lu, "the clfftLu")); });
}
