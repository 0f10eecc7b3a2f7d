#pragma once

#include "bench/operation.hpp"

namespace clfft::client::bench {

// What the LU decomposition and the inverse share. Both overwrite a square matrix, which needs a row exchange at nearly
// every step.
class Elimination : public Operation {
 public:
  Elimination(const Request& request, bool is_inverse) : Operation(request), inverts(is_inverse) {
    request.require_precision_and_size();
    order = request.sides(2, request.default_order(), true)[0];
    name += fmt::format(":{}", order);
    peers = {"OpenBLAS", "cuSOLVER"};
    result_bytes = order * order * request.scalar_bytes();
    flops = (inverts ? 2.0 : 2.0 / 3) * static_cast<double>(order * order) * static_cast<double>(order);
    in_place = true;
  }

  void set_up(Operands& operands) override {
    matrix = operands.output(result_bytes);
    pivots = operands.output(order * sizeof(int));
    status = operands.output(sizeof(int));
    original = with_precision([&]<class Real>(Real) { return operands.input(regular_matrix<Real>(order, true)); });
  }

  void restore() const override { matrix->copy(0, *original, result_bytes); }

  bool inverts;
  std::size_t order;
  // How the timed library takes the matrix and numbers its pivots: a peer as LAPACK does, and ours as its plan says.
  bool column_major = true;
  cl_uint first_row = 1;
  Array original, matrix, pivots, status;
};

}  // namespace clfft::client::bench
