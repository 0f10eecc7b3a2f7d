#pragma once

#include <optional>

#include "ops/gemm/multiplier.hpp"

namespace clfft::ops {

// The passes of the operators that eliminate. A solve has the first three.
enum EliminationPass : std::uint8_t {
  multiply_pass,
  exchange_pass,
  substitute_pass,
  leaf_pass,
  spread_pass,
  copy_pass,
  summary_pass
};

// What elimination does to the rows of a target, with coefficients from another matrix.
class RowOperations {
 public:
  RowOperations(const DenseMapping& mapping, const Matrix& coefficients, const Matrix& target, Count batch);

  void write(Source& source) const;
  void bind(Program& program);
  [[nodiscard]] std::string description() const;

  // Rows `first` to `end - 1`, each with its pivot's; from the last, to undo that.
  void exchange(Executor& executor, const View& target, const View& pivots, Count first, Count end, bool undo = false);

  // target -= coefficients known
  void subtract(Executor& executor, const View& coefficients, const View& known, const View& target);

  // target = T^-1 target, where T is one triangle of a square.
  struct Triangle {
    bool lower, unit;
  };
  void solve(Executor& executor, const View& square, Triangle triangle, const View& target);

 private:
  [[nodiscard]] Count groups(const View& target) const;

  DenseMapping mapping_;
  Count batch_;
  Count span_;   // columns for one work-item
  Count order_;  // of the triangles that one kernel solves
  Multiplier wide_;
  std::optional<Multiplier> narrow_;  // for what would leave the wide one's tiles mostly empty
  Kernel exchange_, substitute_;
};

// The pivots of a batch, as one row for each matrix.
[[nodiscard]] inline View pivots_at(Slot buffer, Count count) { return {buffer, {1, count, count, 1, count}}; }

}  // namespace clfft::ops
