#include "bench/workers/own_operators.hpp"

#include <optional>

#include "bench/workers/solver_slot.hpp"
#include "plans/operator_plan.hpp"
#include "plans/sparse_plans.hpp"

namespace clfft::client::bench {
namespace {

cl::Buffer shared(const std::shared_ptr<Memory>& memory) { return cl::Buffer(buffer_of(*memory), true); }

template <class Descriptor>
Descriptor in_precision_of(const Operation& operation) {
  auto descriptor = blank<Descriptor>();
  descriptor.precision = operation.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE;
  return descriptor;
}

class OwnRoutine : public Routine {
 public:
  OwnRoutine(const Session& session, const Operation& operation, const Operands& operands, bool explain)
      : column_major_(operation.kind == Operator::lud_column_major), explain_(explain) {
    if (operation.eliminates()) {
      plan_elimination(session, operation,
                       {shared(operands.result), shared(operands.pivots), session.allocate(sizeof(cl_int))});
    } else if (operation.kind == Operator::swat) {
      const Scheme scheme = blosum62();
      plan_.emplace(session, clfftCreateSwatPlan,
                    search_of(scheme, *operands.subjects, operands.queries->longest(), operands.queries->size()),
                    Buffers{shared(operands.a), shared(operands.result)});
    } else if (operation.kind == Operator::spmv) {
      plan_.emplace(session, clfftCreateSpmvPlan,
                    spmv_of(*operands.pattern, operation.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE),
                    Buffers{shared(operands.a), shared(operands.b), shared(operands.result)});
    } else if (operation.kind == Operator::bfs) {
      plan_.emplace(session, clfftCreateBfsPlan, bfs_of(*operands.pattern),
                    Buffers{shared(operands.a), shared(operands.result), shared(operands.pivots)});
    } else if (operation.kind == Operator::gemm) {
      plan_gemm(session, operation, {shared(operands.a), shared(operands.b), shared(operands.result)});
    } else if (operation.is_solver()) {
      plan_solver(session, operation, operands);
    } else {
      Buffers buffers{shared(operands.a), shared(operands.result)};
      if (operands.b) buffers.push_back(shared(operands.b));
      plan_sweep(session, operation, buffers);
    }
  }

  void launch() override { plan_->enqueue(); }
  [[nodiscard]] bool column_major() const override { return column_major_; }
  [[nodiscard]] int first_row() const override { return 0; }
  [[nodiscard]] bool times_passes() const override { return true; }

  Json facts() override {
    Json facts{{"passes", plan_->passes()}, {"scratch_bytes", plan_->scratch_bytes()}};
    if (explain_) {
      facts.update({{"description", plan_->description()},
                    {"pass_names", plan_->pass_names()},
                    {"pass_seconds", plan_->pass_seconds()}});
    }
    return facts;
  }

 private:
  void plan_gemm(const Session& session, const Operation& operation, const Buffers& buffers) {
    auto gemm = in_precision_of<clfftGemm>(operation);
    gemm.m = operation.rows;
    gemm.n = operation.columns;
    gemm.k = operation.depth;
    plan_.emplace(session, clfftCreateGemmPlan, gemm, buffers);
  }

  void plan_sweep(const Session& session, const Operation& operation, const Buffers& buffers) {
    if (operation.kind == Operator::transpose) {
      auto transpose = blank<clfftTranspose>();
      transpose.elementBytes = static_cast<cl_uint>(operation.scalar_bytes());
      transpose.rows = operation.rows;
      transpose.columns = operation.columns;
      plan_.emplace(session, clfftCreateTransposePlan, transpose, buffers);
      return;
    }
    auto stencil = in_precision_of<clfftStencil>(operation);
    stencil.kind = operation.kind == Operator::box ? CLFFT_BOX_MEAN : CLFFT_WEIGHTS;
    stencil.rows = operation.rows;
    stencil.columns = operation.columns;
    stencil.radiusY = stencil.radiusX = operation.radius;
    plan_.emplace(session, clfftCreateStencilPlan, stencil, buffers);
  }

  void plan_elimination(const Session& session, const Operation& operation, const Buffers& buffers) {
    if (operation.kind == Operator::inverse) {
      auto inverse = in_precision_of<clfftInverse>(operation);
      inverse.order = operation.rows;
      plan_.emplace(session, clfftCreateInversePlan, inverse, buffers);
      return;
    }
    auto lu = in_precision_of<clfftLu>(operation);
    lu.major = column_major_ ? CLFFT_COLUMN_MAJOR : CLFFT_ROW_MAJOR;
    lu.rows = lu.columns = operation.rows;
    plan_.emplace(session, clfftCreateLuPlan, lu, buffers);
  }

  void plan_solver(const Session& session, const Operation& operation, const Operands& operands) {
    if (operation.kind == Operator::nqueens) {
      auto queens = blank<clfftQueens>();
      queens.order = operation.rows;
      plan_.emplace(session, clfftCreateQueensPlan, queens, Buffers{shared(operands.result)});
      return;
    }
    clfftEuler euler = benchmark_flow(*operands.mesh);
    euler.precision = operation.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE;
    plan_.emplace(session, clfftCreateEulerPlan, euler,
                  Buffers{shared(operands.result), session.allocate(2 * sizeof(cl_int))});
  }

  bool column_major_;
  bool explain_;
  std::optional<OperatorPlan> plan_;
};

}  // namespace

std::unique_ptr<Routine> plan_own_operation(const Session& session, const Operation& operation,
                                            const Operands& operands, bool explain) {
  return std::make_unique<OwnRoutine>(session, operation, operands, explain);
}

}  // namespace clfft::client::bench
