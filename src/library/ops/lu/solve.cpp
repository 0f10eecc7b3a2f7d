#include "ops/lu/row_operations.hpp"

namespace clfft::ops {
namespace {

struct System {
  Precision precision;
  Count batch;
  bool transposed;
  Matrix factors;  // transposed too, if so
  Matrix b;
};

class BakedSolve : public Baked {
 public:
  BakedSolve(const System& system, const Target& target)
      : system_(system), rows_({target.device, system.precision}, system.factors, system.b, system.batch) {
    Source source(target, system.precision);
    rows_.write(source);
    source.add_to(program);
    rows_.bind(program);
    program.pass_names = {"multiply", "exchange rows", "substitute"};
    program.description = rows_.description();
  }

  // A = P' L U, and A' = U' L' P: either way a lower triangle comes first.
  void enqueue(Executor& executor, const Operands& /*operands*/) override {
    const View factors(operand(0), system_.factors), b(operand(2), system_.b);
    const View pivots = pivots_at(operand(1), b.rows);
    if (!system_.transposed) rows_.exchange(executor, b, pivots, 0, b.rows);
    rows_.solve(executor, factors, {.lower = true, .unit = !system_.transposed}, b);
    rows_.solve(executor, factors, {.lower = false, .unit = system_.transposed}, b);
    if (system_.transposed) rows_.exchange(executor, b, pivots, 0, b.rows, true);
  }

 private:
  System system_;
  RowOperations rows_;
};

class Solve : public Operator {
 public:
  explicit Solve(const clfftSolve& solve) {
    const Count order = size_of(solve.order, "the order"), batch = size_or_one(solve.batch, "the batch");
    const Matrix factors = matrix_of(order, order, batch, solve.a, "the factors", solve.major);
    const bool transposed = solve.transposeA != 0;
    system_ = {precision_of(solve.precision), batch, transposed, transposed ? factors.transposed() : factors,
               matrix_of(order, size_of(solve.columns, "columns"), batch, solve.b, "B", solve.major)};
  }

  [[nodiscard]] const char* name() const override { return "solve"; }
  [[nodiscard]] bool needs_double() const override { return system_.precision == Precision::f64; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(system_.precision);
    return {{"the buffer of factors", system_.factors.span, bytes},
            {"the buffer of pivots", system_.batch * system_.b.rows, sizeof(std::int32_t)},
            {"the buffer of B", system_.b.span, bytes, Need::Use::plain, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedSolve>(system_, target);
  }

 private:
  System system_{};
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftSolve& given, const ArrayReader& /*reader*/) {
  return std::make_shared<Solve>(given);
}

}  // namespace clfft::ops
