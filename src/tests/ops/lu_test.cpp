// Near-ties may pivot differently from LAPACK, so results are held to its residual ratios rather than to its factors.
#include <gmock/gmock.h>
#include <lapacke.h>

#include "ops/dense.hpp"
#include "ops/drawn.hpp"
#include "support/full.hpp"

namespace clfft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr double most_ratio = 30;

struct System {
  Setting setting;
  int rows, columns;
  int batch = 1;
  bool pivoting = true;
};

std::ostream& operator<<(std::ostream& out, const System& s) {
  return out << s.rows << 'x' << s.columns << " batch " << s.batch << (s.pivoting ? "" : " unpivoted") << " on "
             << s.setting;
}

cl_ulong size(std::size_t count) { return count; }

Dense identity(int order) {
  Dense matrix(order, order);
  for (int i = 0; i < order; ++i) matrix(i, i) = 1;
  return matrix;
}

// A batch with the buffers that an elimination fills.
struct State {
  State(const Batch& batch, const Setting& setting)
      : a(batch, setting),
        pivots(upload(std::vector<cl_int>(batch.size() * std::min(batch[0].rows, batch[0].columns), -7))),
        status(upload(std::vector<cl_int>(batch.size(), 12345))) {}

  [[nodiscard]] std::vector<clfftBuffer> buffers() const { return {a, {pivots(), 0}, {status(), 0}}; }

  Stored a;
  cl::Buffer pivots, status;
};

struct Factored : State {
  Factored(const Batch& batch, const Setting& setting, bool pivoting = true)
      : State(batch, setting),
        determinants(Batch{{1, 2 * static_cast<int>(batch.size())}}, {Pose::real, setting.precision}) {
    std::vector<clfftBuffer> all = buffers();
    if (batch[0].rows == batch[0].columns) all.push_back(determinants);
    run(OwnedPlan(clfftCreateLuPlan,
                  {sizeof(clfftLu), setting.precision, setting.major, cl_bool{!pivoting}, size(batch[0].rows),
                   size(batch[0].columns), batch.size(), a.pitch},
                  setting.pose),
        all);
  }

  Stored determinants;
};

void check_factors(Dense a, const Dense& factors, const cl_int* pivots, const System& system) {
  const int diagonal = std::min(a.rows, a.columns);
  Dense lower(a.rows, diagonal);
  Dense upper(diagonal, a.columns);
  for (int i = 0; i < a.rows; ++i)
    for (int j = 0; j < a.columns; ++j) (i > j ? lower : upper)(i, j) = factors(i, j);
  for (int k = 0; k < diagonal; ++k) {
    lower(k, k) = 1;
    ASSERT_TRUE(system.pivoting ? pivots[k] >= k && pivots[k] < a.rows : pivots[k] == k) << k << ": " << pivots[k];
    cblas_dswap(a.columns, &a(k, 0), 1, &a(pivots[k], 0), 1);
  }
  EXPECT_LT(product(1, lower, upper, -1, a).norm1() / (a.columns * a.norm1() * system.setting.epsilon()), most_ratio);
  EXPECT_LE(std::ranges::max(lower.values, {}, [](double x) { return std::abs(x); }), 1);
  EXPECT_GE(std::ranges::min(lower.values), -1);
}

// A relative change e in the matrix moves the logarithm by at most about n e times the condition.
void check_determinant(Dense a, double sign, double logarithm, const Setting& setting) {
  const double norm = a.norm1();
  std::vector<lapack_int> pivots(a.rows);
  ASSERT_EQ(LAPACKE_dgetrf(LAPACK_ROW_MAJOR, a.rows, a.rows, a.values.data(), a.rows, pivots.data()), 0);
  double expected = 0;
  for (int k = 0; k < a.rows; ++k) {
    expected += std::log(std::abs(a(k, k)));
    if ((a(k, k) < 0) != (pivots[k] != k + 1)) sign = -sign;
  }
  double reciprocal = 0;
  LAPACKE_dgecon(LAPACK_ROW_MAJOR, '1', a.rows, a.values.data(), a.rows, norm, &reciprocal);
  EXPECT_EQ(sign, 1);
  EXPECT_NEAR(logarithm, expected, most_ratio * setting.epsilon() * (1 / reciprocal + std::abs(expected)));
}

void check_solve(const Batch& a, const Factored& factored, const Setting& setting, bool transposed, int columns) {
  const int order = a[0].rows;
  const Batch b = random_batch(order, columns, static_cast<int>(a.size()), 5);
  const Stored stored(b, setting);
  run(OwnedPlan(clfftCreateSolvePlan,
                {sizeof(clfftSolve), setting.precision, setting.major, cl_bool{transposed}, size(order), size(columns),
                 a.size(), factored.a.pitch, stored.pitch},
                setting.pose),
      {factored.a, {factored.pivots(), 0}, stored});
  const Batch x = stored.read();
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Dense matrix = transposed ? a[i].transposed() : a[i];
    EXPECT_LT(product(1, matrix, x[i], -1, b[i]).norm1() / (matrix.norm1() * x[i].norm1() * setting.epsilon()),
              most_ratio);
  }
}

void check_lu(const System& system) {
  SCOPED_TRACE(system);
  Batch batch = random_batch(system.rows, system.columns, system.batch, 4);
  const int diagonal = std::min(system.rows, system.columns);
  for (Dense& matrix : batch)
    for (int k = 0; !system.pivoting && k < diagonal; ++k) matrix(k, k) = system.rows + 1;
  const Factored factored(batch, system.setting, system.pivoting);
  const Batch factors = factored.a.read();
  const std::vector<cl_int> pivots = download<cl_int>(factored.pivots);
  EXPECT_THAT(download<cl_int>(factored.status), Each(CLFFT_NO_ZERO_PIVOT));
  for (std::size_t i = 0; i < batch.size(); ++i) check_factors(batch[i], factors[i], &pivots[i * diagonal], system);
  if (system.rows != system.columns) return;
  const Dense determinants = factored.determinants.read()[0];
  for (int i = 0; i < system.batch; ++i)
    check_determinant(batch[i], determinants(0, 2 * i), determinants(0, 2 * i + 1), system.setting);
  check_solve(batch, factored, system.setting, system.rows % 2 == 1, system.rows % 50 + 1);
}

OwnedPlan inverse_plan(const System& s, const State& state) {
  return {clfftCreateInversePlan,
          {sizeof(clfftInverse), s.setting.precision, size(s.rows), size(s.batch), state.a.pitch},
          s.setting.pose};
}

void check_inverse(const System& system) {
  SCOPED_TRACE(system);
  const Batch batch = random_batch(system.rows, system.rows, system.batch, 6);
  const State whole(batch, system.setting);
  run(inverse_plan(system, whole), whole.buffers());
  EXPECT_THAT(download<cl_int>(whole.status), Each(CLFFT_NO_ZERO_PIVOT));
  const Batch x = whole.a.read();
  for (int i = 0; i < system.batch; ++i)
    EXPECT_LT(product(1, x[i], batch[i], -1, identity(system.rows)).norm1() /
                  (system.rows * batch[i].norm1() * x[i].norm1() * system.setting.epsilon()),
              most_ratio);

  // Each step by a plan of its own, which has only the three buffers to go on.
  const State stepped(batch, system.setting);
  clfftArguments arguments{};
  arguments.stepCount = 1;
  for (; arguments.firstStep * CLFFT_INVERSE_STEP_COLUMNS < size(system.rows); ++arguments.firstStep)
    run(inverse_plan(system, stepped), stepped.buffers(), arguments);
  EXPECT_TRUE(download<cl_uint>(stepped.a.memory) == download<cl_uint>(whole.a.memory));
}

class Lu : public testing::TestWithParam<System> {};
class Inverse : public testing::TestWithParam<System> {};

TEST_P(Lu, HasLapacksResiduals) { check_lu(GetParam()); }
TEST_P(Inverse, HasLapacksResidualAndResumesBitForBit) { check_inverse(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Table, Lu,
                         testing::Values(System{{}, 300, 300, 2}, System{{}, 70, 410}, System{{}, 1, 1},
                                         System{{Pose::real, CLFFT_DOUBLE, CLFFT_COLUMN_MAJOR, 3}, 45, 45, 3, false},
                                         System{{Pose::gpu, CLFFT_SINGLE, CLFFT_ROW_MAJOR, 1}, 271, 271},
                                         System{{Pose::gpu}, 7, 5, 100},
                                         System{{Pose::gpu, CLFFT_DOUBLE, CLFFT_COLUMN_MAJOR}, 2053, 11}));

INSTANTIATE_TEST_SUITE_P(Table, Inverse,
                         testing::Values(System{{}, 530, 530}, System{{}, 1, 1, 4},
                                         System{{Pose::gpu, CLFFT_SINGLE, CLFFT_COLUMN_MAJOR, 2}, 259, 259, 2}));

class SmallSystems : public testing::TestWithParam<Pose> {
 protected:
  static Dense matrix(std::vector<double> values) {
    Dense result(3, 3);
    result.values = std::move(values);
    return result;
  }
};

TEST_P(SmallSystems, ReportTheFirstZeroPivotAndTakeTheFirstLargestRow) {
  const Factored factored(
      {matrix({49, 98, 1, 49, 98, 2, 49, 98, 3}), matrix({0, 1, 0, 0, 0, 1, -2, 0, 0}),
       matrix({1, 2, 0, 0, -2, 1, 2, 0, 5}), matrix(std::vector<double>(9)), matrix(std::vector<double>(9, NAN))},
      {GetParam()});
  EXPECT_THAT(download<cl_int>(factored.status), ElementsAre(1, -1, -1, 0, -1));
  EXPECT_THAT(download<cl_int>(factored.pivots), ElementsAre(0, 1, 2, 2, 2, 2, 2, 1, 2, 0, 1, 2, 0, 1, 2));
  const std::vector<double> determinants = factored.determinants.read()[0].values;
  EXPECT_THAT(std::vector(determinants.begin(), determinants.begin() + 4),
              ElementsAre(0, -INFINITY, -1, testing::DoubleNear(std::log(2), 1e-6)));
}

INSTANTIATE_TEST_SUITE_P(Mappings, SmallSystems, testing::Values(Pose::real, Pose::gpu));

TEST(Singular, MatrixIsReportedByItsColumnInALaterPanel) {
  Batch batch = random_batch(530, 530, 1, 7);
  for (int i = 0; i < 530; ++i) batch[0](i, 300) = batch[0](i, 520) = 0;
  const State state(batch, {});
  run(inverse_plan({{}, 530, 530}, state), state.buffers());
  EXPECT_THAT(download<cl_int>(state.status), ElementsAre(300));
}

TEST_P(DrawnDevice, FactorsAndSolves) {
  RandomCase r(dice.size(30));
  const Setting setting{pose, drawn_precision(), r.setting.major, r.setting.slack};
  const int rows = 20 + r.size(300), columns = r.flip() ? rows : r.size(300);
  expect_right_or_refused([&] { check_lu({setting, rows, columns, r.size(2)}); });
}

TEST_P(DrawnDevice, Inverts) {
  const int order = static_cast<int>(dice.between(1, 300));
  expect_right_or_refused([&] { check_inverse({{pose, drawn_precision()}, order, order}); });
}

class RandomSystem : public FullTest<unsigned> {};

TEST_P(RandomSystem, IsFactoredAndInverted) {
  RandomCase r(GetParam());
  const int order = r.size(1500);
  check_lu({r.setting, order, order, r.size(3), r.flip()});
  check_lu({r.setting, r.size(40000), r.size(400), 1, r.flip()});
  check_inverse({r.setting, order, order, r.size(3)});
}

INSTANTIATE_TEST_SUITE_P(Full, RandomSystem, testing::Range(0U, 40U));

}  // namespace
}  // namespace clfft::test
