#include "bench/operators/spmv.hpp"

#include "plans/sparse_plans.hpp"
#include "references/sparse_checks.hpp"

namespace clfft::client::bench {
namespace {

// A graph has no values of its own.
template <class Real>
std::vector<Real> values_of(const Sparse& matrix) {
  if (matrix.values.empty()) return noise<Real>(matrix.columns, matrix.entries());
  return {matrix.values.begin(), matrix.values.end()};
}

// A row of R-MAT has at least 24 entries on average, each with a value and an index.
Operations products(const Request& request) {
  const double rows =
      static_cast<double>(request.bytes) / static_cast<double>(request.scalar_bytes() + sizeof(int)) / 24;
  Operations operations;
  for (const Structure& structure : structures_of(request, true, "laplacian", rows))
    operations.push_back(std::make_shared<Spmv>(request, structure));
  return operations;
}

const Registered<Operator> spmv_operator(
    {.name = "spmv", .operations = products, .example = "spmv:f64:laplacian:200", .place = 90});

}  // namespace

Spmv::Spmv(const Request& request, Structure structure) : Operation(request), structure_(std::move(structure)) {
  name += fmt::format(":{}:{}", structure_.name, structure_.size);
  peers = {"Eigen", "cuSPARSE"};
}

void Spmv::set_up(Operands& operands) {
  matrix = structure_.generate(structure_.size);
  y = with_precision([&]<class Real>(Real) { return operands.output(matrix.rows() * sizeof(Real)); });
  x = with_precision([&]<class Real>(Real) { return operands.input(noise<Real>(0, matrix.columns)); });
  values = with_precision([&]<class Real>(Real) { return operands.input(values_of<Real>(matrix)); });
}

OperatorPlan Spmv::plan(const Session& session) {
  return {session, clfftCreateSpmvPlan, spmv_of(matrix, precision()), buffers_of({values, x, y})};
}

double Spmv::error() const {
  return with_precision([&]<class Real>(Real) {
    return SparseProduct<Real>{&matrix, values_of<Real>(matrix), noise<Real>(0, matrix.columns)}.error_of(
        download<Real>(y, matrix.rows()), false);
  });
}

}  // namespace clfft::client::bench
