#pragma once

#include "bench/operation.hpp"
#include "bench/operators/structure.hpp"

namespace clfft::client::bench {

// y = A x, where A has the matrix's pattern and `values`.
class Spmv : public Operation {
 public:
  Spmv(const Request& request, Structure structure);

  void set_up(Operands& operands) override;
  [[nodiscard]] OperatorPlan plan(const Session& session) override;
  [[nodiscard]] double error() const override;
  [[nodiscard]] Json facts() const override { return {{"entries", matrix.entries()}}; }
  [[nodiscard]] std::string rate(double seconds, const Json& facts) const override {
    return fmt::format("{:.2f} GFLOP/s", 2 * facts.value("entries", 0.0) / seconds / 1e9);
  }

  Sparse matrix;
  Array values, x, y;

 private:
  Structure structure_;
};

}  // namespace clfft::client::bench
