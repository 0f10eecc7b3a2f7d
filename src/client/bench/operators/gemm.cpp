#include "bench/operators/gemm.hpp"

#include "bench/operators/probe.hpp"

namespace clfft::client::bench {

const Registered<Operator> gemm_operator({.name = "gemm", .operations = one<Gemm>, .place = 10});

Gemm::Gemm(const Request& request) : Operation(request) {
  request.require_precision_and_size();
  const std::vector<std::size_t> sides = request.sides(3, request.default_order());
  std::tie(m, n, k) = std::tie(sides[0], sides[1], sides[2]);
  name += fmt::format(":{}x{}x{}", m, n, k);
  peers = {"OpenBLAS", "cuBLAS", "CLBlast"};
  result_bytes = m * n * request.scalar_bytes();
  flops = 2 * static_cast<double>(m * n) * static_cast<double>(k);
}

void Gemm::set_up(Operands& operands) {
  c = operands.output(result_bytes);
  a = with_precision([&]<class Real>(Real) { return operands.input(noise<Real>(0, m * k)); });
  b = with_precision([&]<class Real>(Real) { return operands.input(noise<Real>(second_noise, k * n)); });
}

OperatorPlan Gemm::plan(const Session& session) {
  auto gemm = blank<clfftGemm>();
  std::tie(gemm.precision, gemm.m, gemm.n, gemm.k) = std::tuple(precision(), m, n, k);
  return {session, clfftCreateGemmPlan, gemm, buffers_of({a, b, c})};
}

double Gemm::error() const {
  return with_precision([&]<class Real>(Real) {
    const Vector probe = probe_vector(n);
    const Vector expected = times(noise<Real>(0, m * k), times(noise<Real>(second_noise, k * n), probe));
    return difference(times(download<Real>(c, m * n), probe), expected);
  });
}

}  // namespace clfft::client::bench
