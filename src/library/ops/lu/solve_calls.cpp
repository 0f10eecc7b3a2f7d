#include "api/arguments.hpp"
#include "api/operator_plan.hpp"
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

class BakedSolve : public Executable {
 public:
  BakedSolve(const System& system, const Target& target)
      : system_(system), rows_({target.device.info, system.precision}, system.factors, system.b, system.batch) {
    Source source(target, system.precision);
    rows_.write(source);
    rows_.bind(source.build());
  }

  [[nodiscard]] bool fits(const runtime::Device& device) const { return rows_.fits(device); }

  // A = P' L U, and A' = U' L' P: either way a lower triangle comes first.
  void enqueue(runtime::Chain& chain, const Operands& operands) override {
    const View factors(operands.buffers[0], system_.factors), b(operands.buffers[2], system_.b);
    const View pivots = pivots_at(operands.buffers[1], b.rows);
    if (!system_.transposed) rows_.exchange(chain, b, pivots, 0, b.rows);
    rows_.solve(chain, factors, {.lower = true, .unit = !system_.transposed}, b);
    rows_.solve(chain, factors, {.lower = false, .unit = system_.transposed}, b);
    if (system_.transposed) rows_.exchange(chain, b, pivots, 0, b.rows, true);
  }

  [[nodiscard]] std::vector<std::string> pass_names() const override {
    return {"multiply", "exchange rows", "substitute"};
  }

  [[nodiscard]] std::string description() const override { return rows_.description(); }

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
    const Count bytes = fft::scalar_bytes(system_.precision);
    return {{"the buffer of factors", system_.factors.span, bytes},
            {"the buffer of pivots", system_.batch * system_.b.rows, sizeof(cl_int)},
            {"the buffer of B", system_.b.span, bytes, Need::Use::plain, true}};
  }

  [[nodiscard]] std::unique_ptr<Executable> bake(const Target& target) const override {
    return baked_to_fit<BakedSolve>(system_, target);
  }

 private:
  System system_{};
};

}  // namespace
}  // namespace clfft::ops

clfftStatus clfftCreateSolvePlan(clfftPlanHandle* plan, cl_context context, const clfftSolve* solve) {
  using namespace clfft;
  return api::create_operator_plan(
      plan, context, [&] { return std::make_shared<ops::Solve>(api::descriptor_at(solve, "the clfftSolve")); });
}
