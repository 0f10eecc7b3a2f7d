// The clients' checks must accept a right result, and notice one wrong element in it.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "bench/workers/probe.hpp"
#include "dwarfs/definitions.hpp"
#include "dwarfs/ratio.hpp"
#include "dwarfs/residuals.hpp"
#include "problems/noise.hpp"

namespace clfft::client {
namespace {

using bench::Operation;
using bench::Operator;
using dwarfs::Dense;
using Values = std::vector<float>;

constexpr std::size_t order = 9;
constexpr double roundoff = dwarfs::roundoff_of<float>;
constexpr double bench_limit = 1e-4;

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

void expect_sharp_probe(const Operation& operation, const bench::OperationResult<float>& right) {
  const bench::OperationInput<float> input(operation);
  expect_sharp(right.values, bench_limit, [&](const Values& values) {
    return bench::operation_error<float>(operation, input, {values, right.pivots, right.column_major});
  });
}

TEST(Checks, Product) {
  const Operation operation{.kind = Operator::gemm, .rows = 3, .columns = 4, .depth = 5};
  const bench::OperationInput<float> input(operation);
  Values c(12);
  lapack::gemm<float>({3, 4, 5}, 1, input.a.data(), input.b.data(), 0, c.data());
  expect_sharp_probe(operation, {c, {}});
  expect_sharp(c, 1, [&](const Values& values) {
    return dwarfs::product_ratio({3, 4, 5}, 1, dense(input.a, 3), dense(input.b, 5), dense(values, 3), roundoff);
  });
}

TEST(Checks, Transpose) {
  EXPECT_EQ(dwarfs::transposed<float>(Values{1, 2, 3, 4, 5, 6}, 2, 3), (Values{1, 4, 2, 5, 3, 6}));
  const Operation operation{.kind = Operator::transpose, .rows = 35, .columns = 2};
  expect_sharp_probe(operation, {dwarfs::transposed<float>(bench::OperationInput<float>(operation).a, 35, 2), {}});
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
  for (const Operator kind : {Operator::stencil, Operator::box}) {
    const Operation operation{.kind = kind, .rows = 5, .columns = 7, .radius = 2};
    const bench::OperationInput<float> input(operation);
    const clfftStencil stencil =
        stencil_of(kind == Operator::box ? CLFFT_BOX_MEAN : CLFFT_WEIGHTS, CLFFT_EDGE_CLAMP, 2);
    const Values result = dwarfs::apply_stencil(stencil, input.a, input.b);
    expect_sharp_probe(operation, {result, {}});
    expect_sharp(result, dwarfs::residual_limit,
                 [&](const Values& values) { return dwarfs::stencil_ratio(stencil, input.a, input.b, values); });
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

// By LAPACK, which is column-major.
bench::OperationResult<float> factored(Values a) {
  std::vector<int> pivots(order);
  lapack::getrf(order, order, a.data(), pivots.data());
  for (int& row : pivots) --row;
  return {a, pivots, true};
}

TEST(Checks, FactorsAndDeterminant) {
  const Operation operation{.kind = Operator::lud, .rows = order, .columns = order};
  const Values a = bench::OperationInput<float>(operation).a;
  expect_sharp_probe(operation, factored(a));

  bench::OperationResult<float> lu = factored(dwarfs::transposed<float>(a, order, order));
  lu = {dwarfs::transposed<float>(lu.values, order, order), lu.pivots, false};
  expect_sharp_probe(operation, lu);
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
  const Operation operation{.kind = Operator::inverse, .rows = order, .columns = order};
  const Values a = bench::OperationInput<float>(operation).a;
  Values x = a;
  std::vector<int> pivots(order);
  lapack::getrf(order, order, x.data(), pivots.data());
  lapack::getri(order, x.data(), pivots.data());
  expect_sharp_probe(operation, {x, {}});
  expect_sharp(x, dwarfs::residual_limit,
               [&](const Values& values) { return dwarfs::inverse_ratio(dense(a), dense(values), roundoff); });
  expect_sharp({1, -1}, dwarfs::residual_limit, [](const Values& values) {
    return dwarfs::solution_ratio(dense({1, 2, 3, 5}, 2), dense(values, 2), dense({-1, -2}, 2), roundoff);
  });
}

}  // namespace
}  // namespace clfft::client
