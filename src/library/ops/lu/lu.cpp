#include <algorithm>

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
      : Elimination(problem, target, panels_of(problem, {target.device, problem.precision}), "determinant"),
        in_place_(stays_in_place(problem.a, mapping_)),
        determinant_(program, "determinant", mapping_.threads, summary_pass) {
    program.scratch_bytes = in_place_ ? 0 : panels_.span * scalar_bytes(problem_.precision);
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const View a(operand(0), problem_.a);
    const Count diagonal = std::min(a.rows, a.columns);
    const View pivots = pivots_at(operand(1), diagonal);
    if (in_place_) {
      factoring_.enqueue(executor, a, 0, pivots, operand(2));
    } else {
      for (Count first = 0; first < diagonal; first += panels_.columns)
        eliminate(executor, pivots, first, std::min(first + panels_.columns, diagonal));
    }
    if (operands.buffers.size() > 3 && operands.buffers[3].memory != nullptr)
      determinant_.launch(executor, ceil_div(problem_.batch, mapping_.threads), a, diagonal, problem_.batch, pivots,
                          operand(3));
  }

 private:
  void eliminate(Executor& executor, const View& pivots, Count first, Count end) {
    const View a(operand(0), problem_.a);
    const View home = a.part(first, first, a.rows - first, end - first), right = a.column_range(end, a.columns);
    const View panel = View(scratch, panels_).part(first, 0, home.rows, home.columns);
    fill(executor, copy_, panel, home);
    factoring_.enqueue(executor, panel, first, pivots, operand(2));
    if (problem_.pivoting && a.columns > home.columns) rows_.exchange(executor, a, pivots, first, end);
    fill(executor, copy_, home, panel);
    rows_.solve(executor, panel.row_range(0, home.columns), {.lower = true, .unit = true}, right.row_range(first, end));
    rows_.subtract(executor, panel.row_range(home.columns, home.rows), right.row_range(first, end),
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
    const Count bytes = scalar_bytes(precision);
    std::vector<Need> list{{"the buffer of A", a.span, bytes},
                           {"the buffer of pivots", batch * std::min(a.rows, a.columns), sizeof(std::int32_t)},
                           {"the status buffer", batch, sizeof(std::int32_t)}};
    if (a.rows == a.columns) list.push_back({"the buffer of determinants", 2 * batch, bytes, Need::Use::optional});
    return list;
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedLu>(problem_, target);
  }

 private:
  Factoring problem_;
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftLu& given, const ArrayReader& /*reader*/) {
  return std::make_shared<Lu>(given);
}

}  // namespace clfft::ops
