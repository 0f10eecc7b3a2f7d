// The clients' checks must accept a right result, and notice one wrong element in it.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "bench/operators/elimination.hpp"
#include "bench/workers/host_backend.hpp"
#include "dwarfs/checks/definitions.hpp"
#include "dwarfs/checks/ratio.hpp"
#include "dwarfs/checks/residuals.hpp"
#include "problems/noise.hpp"

namespace clfft::client {
namespace {

using dwarfs::Dense;
using Values = std::vector<float>;

constexpr std::size_t order = 9;
constexpr double roundoff = dwarfs::roundoff_of<float>;

Dense dense(const Values& values, std::size_t rows = order) { return {std::span(values), rows}; }

void expect_sharp(const Values& right, double limit, const std::function<double(const Values&)>& measure) {
  EXPECT_LE(measure(right), limit);
  for (std::size_t i = 0; i < right.size(); ++i) {
    for (const float offset : {0.05F, NAN}) {
      Values wrong = right;
      wrong[i] += offset;
      EXPECT_FALSE(measure(wrong) <= limit) << "element " << i << " off by " << offset;
    }
  }
}

// An operation of the benchmark, set up in the host's memory with its outputs unwritten.
struct Benchmarked : bench::HostBackend {
  explicit Benchmarked(const std::string& name) : operation(bench::operation_named(name)) {
    operation->set_up(operands);
    for (const bench::Array& output : operands.outputs) output->poison();
  }

  [[nodiscard]] std::string version() const override { return ""; }
  bench::Array allocate(std::size_t bytes) override {
    return arrays.emplace_back(HostBackend::allocate(bytes), bytes).first;
  }

  [[nodiscard]] Values input(std::size_t index) const {
    const auto& [array, bytes] = arrays.at(operands.outputs.size() + index);
    return bench::download<float>(array, bytes / sizeof(float));
  }
  template <class T>
  void set_output(std::size_t index, const std::vector<T>& values) const {
    operands.outputs.at(index)->write(0, std::as_bytes(std::span(values)));
  }
  [[nodiscard]] bool passes() const { return operation->error() <= operation->wrong_above; }

  std::shared_ptr<bench::Operation> operation;
  bench::Operands operands{this};
  std::vector<std::pair<bench::Array, std::size_t>> arrays;
};

void expect_sharp_probe(const Benchmarked& problem, const Values& right) {
  expect_sharp(right, problem.operation->wrong_above, [&](const Values& values) {
    problem.set_output(0, values);
    return problem.operation->error();
  });
}

TEST(Checks, TheBenchmarkNoticesOutputsThatWereNeverWritten) {
  for (const char* name :
       {"gemm:f64:3", "transpose:f64:3", "stencil:f64:3:1", "box:f64:3:1", "lud:f64:3", "inverse:f64:3", "swat:1x1",
        "spmv:f64:grid:3", "bfs:grid:3", "nqueens:5", "cfd:f64:1", "gem:f32:2x3", "hmm:f32:2x5x3", "tdm:50x2"}) {
    EXPECT_FALSE(Benchmarked(name).passes()) << name;
  }
}

TEST(Checks, TheBenchmarkHoldsASearchToItsParents) {
  const Benchmarked square("bfs:grid:2");
  square.set_output(0, std::vector{0, 1, 1, 2});
  square.set_output(1, std::vector{0, 0, 0, 1});
  EXPECT_TRUE(square.passes());
  square.set_output(1, std::vector{0, 0, 0, 0});
  EXPECT_FALSE(square.passes());
}

TEST(Checks, Product) {
  const Benchmarked problem("gemm:f32:3x4x5");
  const Values a = problem.input(0), b = problem.input(1);
  Values c(12);
  lapack::gemm<float>({3, 4, 5}, 1, a.data(), b.data(), 0, c.data());
  expect_sharp_probe(problem, c);
  expect_sharp(c, 1, [&](const Values& values) {
    return dwarfs::product_ratio({3, 4, 5}, 1, dense(a, 3), dense(b, 5), dense(values, 3), roundoff);
  });
}

TEST(Checks, Transpose) {
  EXPECT_EQ(dwarfs::transposed<float>(Values{1, 2, 3, 4, 5, 6}, 2, 3), (Values{1, 4, 2, 5, 3, 6}));
  const Benchmarked problem("transpose:f32:35x2");
  expect_sharp_probe(problem, dwarfs::transposed<float>(problem.input(0), 35, 2));
}

clfftStencil stencil_of(clfftStencilKind kind, clfftEdge edge, std::size_t radius) {
  clfftStencil stencil{};
  stencil.kind = kind;
  stencil.edge = edge;
  stencil.rows = 5;
  stencil.columns = 7;
  stencil.radiusY = stencil.radiusX = radius;
  stencil.steps = 1;
  return stencil;
}

TEST(Checks, Stencils) {
  for (const bool box : {false, true}) {
    const Benchmarked problem(box ? "box:f32:5x7:2" : "stencil:f32:5x7:2");
    const Values a = problem.input(0), b = box ? Values{} : problem.input(1);
    const clfftStencil stencil = stencil_of(box ? CLFFT_BOX_MEAN : CLFFT_WEIGHTS, CLFFT_EDGE_CLAMP, 2);
    const Values result = dwarfs::apply_stencil(stencil, a, b);
    expect_sharp_probe(problem, result);
    expect_sharp(result, dwarfs::residual_limit,
                 [&](const Values& values) { return dwarfs::stencil_ratio(stencil, a, b, values); });
  }
}

TEST(Checks, ABoxIsWeightsOfOneAtAnyRadius) {
  std::vector<double> images = noise<double>(0, 70);
  for (double& pixel : images) pixel = std::round(100 * pixel);
  for (const clfftEdge edge : {CLFFT_EDGE_CLAMP, CLFFT_EDGE_ZERO, CLFFT_EDGE_WRAP}) {
    for (const std::size_t radius : {0, 1, 6, 16}) {
      const std::vector<double> ones((2 * radius + 1) * (2 * radius + 1), 1);
      EXPECT_EQ(dwarfs::apply_stencil<double>(stencil_of(CLFFT_BOX_SUM, edge, radius), images, {}),
                dwarfs::apply_stencil(stencil_of(CLFFT_WEIGHTS, edge, radius), images, ones));
    }
  }
}

struct Factors {
  Values values;
  std::vector<int> pivots;
};

// By LAPACK, which is column-major and counts from 1.
Factors factored(Values a) {
  std::vector<int> pivots(order);
  lapack::getrf(order, order, a.data(), pivots.data());
  return {a, pivots};
}

TEST(Checks, FactorsAndDeterminant) {
  const Benchmarked problem("lud:f32:9");
  const Values a = problem.input(0);
  problem.set_output(1, factored(a).pivots);
  expect_sharp_probe(problem, factored(a).values);

  Factors lu = factored(dwarfs::transposed<float>(a, order, order));
  lu.values = dwarfs::transposed<float>(lu.values, order, order);
  for (int& row : lu.pivots) --row;
  auto& elimination = dynamic_cast<bench::Elimination&>(*problem.operation);
  elimination.column_major = false;
  elimination.first_row = 0;
  problem.set_output(1, lu.pivots);
  expect_sharp_probe(problem, lu.values);
  expect_sharp(lu.values, dwarfs::residual_limit, [&](const Values& values) {
    return dwarfs::factors_ratio(dense(a), dense(values), lu.pivots, roundoff);
  });
  EXPECT_GT(dwarfs::factors_ratio(dense(a), dense(lu.values), std::vector<int>(order, -1), roundoff),
            dwarfs::residual_limit);

  // (0 2; 3 0) has the determinant -6.
  expect_sharp({-1, std::log(6.0F)}, dwarfs::residual_limit, [](const Values& found) {
    return dwarfs::determinant_ratio({found[0], found[1]}, dense({0, 2, 3, 0}, 2), dense({3, 0, 0, 2}, 2),
                                     std::vector{1, 1}, roundoff);
  });
}

TEST(Checks, InverseAndSolution) {
  const Benchmarked problem("inverse:f32:9");
  const Values a = problem.input(0);
  Values x = a;
  std::vector<int> pivots(order);
  lapack::getrf(order, order, x.data(), pivots.data());
  lapack::getri(order, x.data(), pivots.data());
  expect_sharp_probe(problem, x);
  expect_sharp(x, dwarfs::residual_limit,
               [&](const Values& values) { return dwarfs::inverse_ratio(dense(a), dense(values), roundoff); });
  expect_sharp({1, -1}, dwarfs::residual_limit, [](const Values& values) {
    return dwarfs::solution_ratio(dense({1, 2, 3, 5}, 2), dense(values, 2), dense({-1, -2}, 2), roundoff);
  });
}

}  // namespace
}  // namespace clfft::client
