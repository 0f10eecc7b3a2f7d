#include <gmock/gmock.h>

#include <clFFT.hpp>

#include "api/testing.hpp"
#include "ops/drawn.hpp"
#include "ops/harness.hpp"
#include "references/queens.hpp"
#include "support/full.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using Counts = std::vector<cl_ulong>;

Queens posed_queens(cl_ulong order, Pose pose) {
  Queens queens(machine().context(), order);
  assume(queens.handle(), pose);
  return queens;
}

void expect_published(const Counts& counts, cl_ulong order) {
  EXPECT_EQ(counts.at(0), client::published_queens(order).total) << "order " << order;
  EXPECT_EQ(counts.at(1), client::published_queens(order).unique) << "order " << order;
}

// The buffer starts as rubbish, and has a word on either side.
void check_order(cl_ulong order, Pose pose) {
  SCOPED_TRACE(name_of(pose));
  const cl::Buffer buffer = upload(Counts(5, 77));
  posed_queens(order, pose).run(machine().queue(), {buffer(), sizeof(cl_ulong)});
  const Counts words = download<cl_ulong>(buffer);
  expect_published({words[1], words[2]}, order);
  EXPECT_THAT((Counts{words[0], words[4]}), testing::Each(77));
}

TEST(Queens, CountsBoardsTooSmallForAFrame) {
  check_order(1, Pose::real);
  check_order(4, Pose::cramped_gpu);
}

// Both have solutions that a quarter turn leaves in place.
TEST(Queens, CountsOddAndEvenBoards) {
  check_order(13, Pose::real);
  check_order(12, Pose::gpu);
}

TEST(Queens, ResumesOnAnotherDevice) {
  const std::array plans{posed_queens(12, Pose::gpu), posed_queens(12, Pose::real)};
  plans[0].bake(machine().queue());
  const cl_ulong steps = plans[0].step_count();
  ASSERT_GT(steps, 20U);
  Counts counts(3);
  Dice dice(1);
  for (cl_ulong step = 0, turn = 0; step < steps; ++turn) {
    const cl_ulong count = std::min<cl_ulong>(dice.size(6), steps - step);
    const cl::Buffer buffer = upload(counts);
    plans.at(turn % 2).run(machine().queue(), buffer(), step, count);
    counts = download<cl_ulong>(buffer);
    step += count;
  }
  expect_published(counts, 12);
}

// The launches of a run on a GPU with one compute unit, and its counts.
std::pair<int, Counts> run_on_one_unit(cl_ulong order, cl_ulong first_step, cl_ulong steps) {
  const Queens queens(machine().context(), order);
  api::assume_device(queens.handle(), {.max_group_size = 32, .local_bytes = 16384, .max_buffer_bytes = 1 << 23});
  queens.bake(machine().queue());
  const cl::Buffer buffer = zeros(3 * sizeof(cl_ulong));
  const int before = usage().launches;
  queens.run(machine().queue(), buffer(), first_step, steps);
  return {usage().launches - before, download<cl_ulong>(buffer)};
}

// A search follows a tally, and one more tally ends the run.
TEST(Queens, CutsARunIntoLaunchesThatResumeEachOther) {
  const auto [launches, counts] = run_on_one_unit(15, 0, 0);
  EXPECT_EQ(launches, 2 * 3 + 4 + 1) << "333300 candidates by 2^17, and 15^4 turned boards by 2^14";
  expect_published(counts, 15);
  EXPECT_EQ(run_on_one_unit(19, 100, 9).first, 2 * 2 + 1) << "8 steps hold 2^27 placements";
}

TEST(Queens, FinishesDeepSearchesInSeveralLaunches) {
  const auto [launches, counts] = run_on_one_unit(25, 1000, 1);
  EXPECT_EQ(launches, 2 * 16 + 1);
  const cl::Buffer buffer = zeros(3 * sizeof(cl_ulong));
  posed_queens(25, Pose::narrow_cpu).run(machine().queue(), buffer(), 1000, 1);
  EXPECT_GT(counts[0], 0U);
  EXPECT_EQ(counts, download<cl_ulong>(buffer));
}

TEST(Queens, CarriesPastThirtyTwoBits) {
  const Queens queens = posed_queens(12, Pose::gpu);
  const cl::Buffer buffer = zeros(3 * sizeof(cl_ulong));
  queens.run(machine().queue(), buffer(), 0, 1);
  Counts counts = download<cl_ulong>(buffer);
  constexpr cl_ulong head_start = (cl_ulong{3} << 32) - 7000;
  counts[0] += head_start;
  const cl::Buffer resumed = upload(counts);
  queens.run(machine().queue(), resumed(), 1);
  EXPECT_EQ(download<cl_ulong>(resumed)[0], head_start + 14200);
}

TEST(Queens, RefusesBadOrdersAndBuffers) {
  for (const cl_ulong order : {cl_ulong{0}, cl_ulong{28}, (cl_ulong{1} << 32) + 8}) {
    const clfftQueens queens{sizeof queens, order};
    clfftPlanHandle plan = 0;
    EXPECT_TRUE(
        refused(clfftCreateQueensPlan(&plan, machine().context(), &queens), CLFFT_INVALID_ARG_VALUE, {"from 1 to 27"}));
  }
  const cl::Buffer two_words = zeros(2 * sizeof(cl_ulong));
  EXPECT_TRUE(refused(run_operator(posed_queens(12, Pose::real).handle(), {{two_words(), 0}}),
                      CLFFT_INVALID_BUFFER_SIZE, {"counts"}));
}

TEST(Queens, BacktrackingAgreesWithThePublishedTotals) {
  for (std::size_t order = 1; order <= 11; ++order)
    EXPECT_EQ(client::backtrack_queens(order, 2), client::published_queens(order).total);
}

TEST_P(DrawnDevice, CountsQueens) {
  expect_right_or_refused([&] { check_order(dice.between(1, 13), pose); });
}

class QueensOrders : public FullTest<int> {};

TEST_P(QueensOrders, GiveThePublishedCounts) {
  for (const Pose pose : {Pose::real, Pose::gpu, Pose::serial_gpu}) check_order(GetParam(), pose);
}

INSTANTIATE_TEST_SUITE_P(Full, QueensOrders, testing::Range(1, 18));

class LargeQueensOrders : public FullTest<int> {};

TEST_P(LargeQueensOrders, BothSearchesAgreeOnSomeSteps) {
  std::vector<Counts> results;
  for (const Pose pose : {Pose::narrow_cpu, Pose::gpu}) {
    const cl::Buffer buffer = zeros(3 * sizeof(cl_ulong));
    posed_queens(GetParam(), pose).run(machine().queue(), buffer(), 1000, 8);
    results.push_back(download<cl_ulong>(buffer));
  }
  EXPECT_GT(results[0][0], 0U);
  EXPECT_EQ(results[0], results[1]);
}

INSTANTIATE_TEST_SUITE_P(Full, LargeQueensOrders, testing::Values(20, 27));

}  // namespace
}  // namespace clfft::test
