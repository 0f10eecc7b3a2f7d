#include <gmock/gmock.h>

#include <algorithm>
#include <clFFT.hpp>
#include <cmath>
#include <limits>

#include "ops/drawn.hpp"
#include "ops/patterns.hpp"
#include "ops/spmv/row_tiles.hpp"
#include "support/full.hpp"

namespace clfft::test {
namespace {

using testing::ElementsAre;
using Floats = std::vector<float>;

constexpr Count x_length = 777;

SparseRows short_rows(Dice& dice) {
  SparseRows pattern;
  for (int row = 0; row < 3000; ++row) pattern.add_random_row(dice, dice.between(0, 32), x_length);
  return pattern;
}

// Every order of magnitude, each length at which a tile is just full, and more empty rows than a tile holds.
SparseRows ragged_rows(Dice& dice) {
  SparseRows pattern;
  for (int row = 0; row < 400; ++row) pattern.add_random_row(dice, dice.size(12) - 1, x_length);
  for (const Count full : {64, 128, 1024, 2048, 16384})
    for (const Count length : {full - 1, full, full + 1}) pattern.add_random_row(dice, length, x_length);
  for (int row = 0; row < 17000; ++row) pattern.end_row();
  pattern.add_random_row(dice, 70000, x_length);
  return pattern;
}

clfftSpmv descriptor_of(const SparseRows& pattern, clfftPrecision precision = CLFFT_SINGLE) {
  return {sizeof(clfftSpmv), precision, pattern.rows(), x_length, pattern.offsets.data(), pattern.indices.data()};
}

// Sums of small whole numbers are exact, so that not one term of a long row can go missing within a tolerance.
template <class Real>
void check(const SparseRows& pattern, Pose pose, bool whole, double beta, Dice& dice) {
  constexpr Count gap = 3;  // before each array
  const auto random = [&](std::size_t count) {
    std::vector<Real> numbers(gap + count);
    for (Real& number : numbers)
      number = whole ? static_cast<Real>(dice.between(-3, 3)) : static_cast<Real>(dice.between(-999, 999)) / 997;
    return numbers;
  };
  const std::vector<Real> values = random(pattern.indices.size()), x = random(x_length);
  std::vector<Real> y = random(pattern.rows() + 1);
  if (beta == 0) std::fill(y.begin() + gap, y.end() - 1, NAN);
  const cl::Buffer values_buffer = upload(values), x_buffer = upload(x), y_buffer = upload(y);
  const OwnedPlan plan(clfftCreateSpmvPlan, descriptor_of(pattern, sizeof(Real) == 4 ? CLFFT_SINGLE : CLFFT_DOUBLE),
                       pose);
  constexpr cl_ulong offset = gap * sizeof(Real);
  const std::vector<clfftBuffer> buffers{{values_buffer(), offset}, {x_buffer(), offset}, {y_buffer(), offset}};
  clfftArguments arguments = arguments_for(buffers);
  arguments.alpha = 1.5;
  arguments.beta = beta;
  require(clfftEnqueueOperator(plan, machine().queue(), &arguments, 0, nullptr, nullptr));

  const std::vector<Real> result = download<Real>(y_buffer);
  EXPECT_EQ(result[gap - 1], y[gap - 1]);
  EXPECT_EQ(result.back(), y.back());
  for (cl_ulong row = 0; row < pattern.rows(); ++row) {
    long double sum = beta == 0 ? 0 : static_cast<long double>(beta) * y[gap + row], scale = std::abs(sum);
    for (cl_ulong i = pattern.offsets[row]; i < pattern.offsets[row + 1]; ++i) {
      const long double term = 1.5L * values[gap + i] * x[gap + pattern.indices[i]];
      sum += term;
      scale += std::abs(term);
    }
    const cl_ulong length = pattern.offsets[row + 1] - pattern.offsets[row];
    ASSERT_LE(std::abs(result[gap + row] - sum),
              whole ? 0 : scale * (length + 2) * std::numeric_limits<Real>::epsilon())
        << "row " << row << " of " << length << " entries, on " << name_of(pose) << '\n'
        << description(plan);
  }
}

template <class Real>
void check_all_ways(SparseRows (*make)(Dice&), Pose pose, std::uint64_t seed = 1) {
  Dice dice(seed);
  const SparseRows pattern = make(dice);
  check<Real>(pattern, pose, true, -0.5, dice);
  check<Real>(pattern, pose, false, 0, dice);
}

TEST(Spmv, RaggedRows) { check_all_ways<float>(ragged_rows, Pose::real); }
TEST(Spmv, RaggedRowsOnAGpu) { check_all_ways<float>(ragged_rows, Pose::gpu); }
TEST(Spmv, RaggedRowsInDoubleOnACrampedGpu) { check_all_ways<double>(ragged_rows, Pose::cramped_gpu); }
TEST(Spmv, ShortRowsOnAGpu) { check_all_ways<float>(short_rows, Pose::gpu); }

TEST(Spmv, TakesAMatrixWithoutEntries) {
  Dice dice(1);
  check<float>({{0, 0, 0}}, Pose::real, true, 2, dice);
}

TEST(Spmv, KeepsANanToTheRowsThatMeetIt) {
  SparseRows pattern;
  for (const int length : {100, 1, 100}) {
    for (int i = 0; i < length; ++i) pattern.add(length == 1 ? 0 : 1);
    pattern.end_row();
  }
  Floats x(x_length, 1);
  x[0] = NAN;
  const cl::Buffer values = upload(Floats(201, 1)), x_buffer = upload(x), y = upload(Floats(3));
  Spmv plan(machine().context(), descriptor_of(pattern));
  assume(plan.handle(), Pose::gpu);
  plan.run(machine().queue(), values(), x_buffer(), y());
  EXPECT_THAT(download<float>(y), ElementsAre(100, testing::IsNan(), 100));
  plan.run(machine().queue(), values(), x_buffer(), y(), 0, 0);
  EXPECT_THAT(download<float>(y), ElementsAre(0, 0, 0));
}

TEST(Spmv, CallsItsPostCallbackOnceForEachRow) {
  SparseRows pattern;
  Dice dice(1);
  for (const Count length : {2, 0, 40000}) pattern.add_random_row(dice, length, x_length);
  const cl::Buffer values = upload(Floats(40002, 1)), x = upload(Floats(x_length, 2)), y = upload(Floats(3, 1));
  Spmv plan(machine().context(), descriptor_of(pattern));
  plan.set_callback(POSTCALLBACK, {"add", R"(void add(__global void* y, uint row, __global void* data, float value) {
                                               ((__global float*)y)[2 - row] += value; })"});
  plan.run(machine().queue(), values(), x(), y());
  EXPECT_THAT(download<float>(y), ElementsAre(80001, 1, 5));

  const cl::Buffer small = upload(Floats(1));
  EXPECT_THAT([&] { plan.run(machine().queue(), values(), x(), small(), 1, 1); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("buffer of y")));
}

TEST(Spmv, KeepsItsOwnCopyOfThePattern) {
  SparseRows pattern{{0, 2, 3}, {2, 0, 1}};
  const Spmv plan(machine().context(), 2, 3, pattern.offsets.data(), pattern.indices.data());
  std::ranges::fill(pattern.indices, 0);
  const cl::Buffer values = upload(Floats{1, 2, 3}), x = upload(Floats{1, 10, 100}), y = upload(Floats{1, 2});
  plan.copy(machine().context()).run(machine().queue(), values(), x(), y(), 2, -1);
  EXPECT_THAT(download<float>(y), ElementsAre(203, 58));
}

TEST(Spmv, TilesAreMoreThanHalfFullOnAverage) {
  Dice dice(1);
  const SparseRows pattern = ragged_rows(dice);
  constexpr std::size_t capacity = 2048;
  const ops::RowTiles cut({pattern.offsets, {pattern.indices.begin(), pattern.indices.end()}}, capacity);
  for (const ops::RowTiles::Tile& tile : cut.tiles) ASSERT_LE(std::max(tile.entries, tile.rows), capacity);
  EXPECT_LT(cut.tiles.size(), 2 * (pattern.indices.size() + pattern.rows()) / capacity);
}

TEST(Spmv, RefusesAMalformedPatternWithItsPosition) {
  clfftPlanHandle plan = 0;
  const auto expect_refusal = [&](const SparseRows& pattern, std::initializer_list<std::string_view> words,
                                  clfftStatus status = CLFFT_INVALID_ARG_VALUE) {
    const clfftSpmv spmv = descriptor_of(pattern);
    EXPECT_TRUE(refused(clfftCreateSpmvPlan(&plan, machine().context(), &spmv), status, words));
  };
  expect_refusal({}, {"rows is 0"});
  expect_refusal({{1, 2}, {0, 0}}, {"offsets[0] is 1"});
  expect_refusal({{0, 2, 1}, {0, 0}}, {"offsets[2] is 1", "the 2 before"});
  expect_refusal({{0, ~cl_ulong{0}}, {0}}, {"offsets[1]", "at most"});
  expect_refusal({{0, 1, 1, 3}, {0, x_length, 5}}, {"indices[1], of row 2, is 777"});
  expect_refusal({{0, 1}}, {"indices is NULL"}, CLFFT_INVALID_HOST_PTR);
  EXPECT_EQ(plan, 0U);
}

TEST_P(DrawnDevice, MultipliesSparsely) {
  const auto check_in = drawn_precision() == CLFFT_SINGLE ? check_all_ways<float> : check_all_ways<double>;
  expect_right_or_refused([&] { check_in(dice.between(0, 3) == 0 ? short_rows : ragged_rows, pose, GetParam()); });
}

class RandomSpmv : public FullTest<unsigned> {};

TEST_P(RandomSpmv, AgreesWithALoop) {
  const Pose pose = capable_poses.at(GetParam() % capable_poses.size());
  check_all_ways<float>(ragged_rows, pose, GetParam());
  check_all_ways<double>(GetParam() % 3 == 0 ? short_rows : ragged_rows, pose, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, RandomSpmv, testing::Range(0U, 30U));

}  // namespace
}  // namespace clfft::test
