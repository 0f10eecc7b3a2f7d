#pragma once

#include "bench/operation.hpp"

namespace clfft::client::bench {

// C = A B, on packed row-major matrices.
class Gemm : public Operation {
 public:
  explicit Gemm(const Request& request);

  void set_up(Operands& operands) override;
  [[nodiscard]] OperatorPlan plan(const Session& session) override;
  [[nodiscard]] double error() const override;

  std::size_t m, n, k;
  Array a, b, c;
};

}  // namespace clfft::client::bench
