// Transforms on made-up devices that are drawn at random, and problems too large for a device.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <clFFT.hpp>
#include <cstdlib>

#include "api/testing.hpp"
#include "support/checker.hpp"
#include "support/full.hpp"
#include "support/random_problem.hpp"

namespace clfft::test {
namespace {

class FftOnDrawnDevice : public testing::TestWithParam<std::uint64_t> {};

// No random problem needs 64 MiB for one transform.
TEST_P(FftOnDrawnDevice, SolvesARandomProblemOrNamesItsLimit) {
  const Problem problem = random_problem(5000 + GetParam()).on(drawn_pose(GetParam()));
  if (problem.is_double && skipped_for_want_of_double()) return;
  const TestPlan plan(problem);
  if (const clfftStatus status = bake(plan);
      status != CLFFT_SUCCESS && info_of(problem.pose).max_buffer_bytes < 64 << 20)
    EXPECT_TRUE(refused(status, CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"largest buffer"})) << problem;
  else
    EXPECT_TRUE(solves(plan, problem, plan.callbacks()));
}

INSTANTIATE_TEST_SUITE_P(Seed, FftOnDrawnDevice, testing::Range<std::uint64_t>(0, 16));

class ManyDrawnDevices : public FullTest<std::uint64_t> {};

TEST_P(ManyDrawnDevices, SolveRandomProblems) {
  const Problem problem = random_problem(5000 + GetParam()).on(drawn_pose(GetParam()));
  runtime::DeviceInfo roomy = info_of(problem.pose);
  roomy.max_buffer_bytes = std::max<Count>(roomy.max_buffer_bytes, 64 << 20);
  const TestPlan plan(problem);
  api::assume_device(plan, roomy);
  EXPECT_TRUE(solves(plan, problem, plan.callbacks()));
}

INSTANTIATE_TEST_SUITE_P(Full, ManyDrawnDevices, testing::Range<std::uint64_t>(16, 400));

TEST(ScalarCpu, KeepsTheItemsOfAFusedPassApart) {
  for (const Problem& problem : {c2c({32, 32}).times({4}), r2c({12, 10}).times({3, 5})}) {
    runtime::DeviceInfo scalar = info_of(Pose::narrow_cpu);
    scalar.vector_bytes = 4;
    const TestPlan plan(problem);
    api::assume_device(plan, scalar);
    EXPECT_TRUE(solves(plan, problem));
  }
}

TEST(TooLarge, TablesAreRefusedWithTheirSize) {
  runtime::DeviceInfo small = info_of(Pose::gpu);
  small.max_buffer_bytes = 25'000'000;
  const TestPlan plan{1'000'003};
  api::assume_device(plan, small);
  EXPECT_TRUE(refused(bake(plan), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"bytes of tables", "25000000"}));
}

TEST(TooLarge, ALengthIsRefusedBeforeItIsPlanned) {
  EXPECT_TRUE(refused(bake(TestPlan{195'643'523'275'200}), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"bytes of memory"}));
  EXPECT_TRUE(refused(bake(TestPlan{55440, 55440, 55440}), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"bytes of memory"}));
  const TestPlan in_place{2'095'133'040};
  api::assume_device(in_place, {.local_bytes = 1 << 15, .max_buffer_bytes = 1 << 30});
  EXPECT_TRUE(refused(bake(in_place), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"at least", "bytes of scratch"}));
}

TEST(TooLarge, OverlapAddIsRefusedBeforeItsWindowIsComputed) {
  constexpr cl_ulong length = cl_ulong{1} << 40;
  const Fft plan = Fft::istft(machine().context(), length, {.samples = 4 * length, .hop = length / 2});
  EXPECT_TRUE(refused(bake(plan.handle()), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"bytes of memory"}));
}

TEST(TooLarge, TheSpectraOfABankAreRefusedWithTheirSize) {
  runtime::DeviceInfo small = info_of(Pose::gpu);
  small.max_buffer_bytes = 1'000'000;
  const cl::Buffer taps = upload(std::vector<float>(1000));
  Fft plan = Fft::convolution(machine().context(), {512}, {.values = taps(), .lengths = {1}, .bank_axes = 1});
  api::assume_device(plan.set_batch(1000).handle(), small);
  EXPECT_TRUE(refused(bake(plan.handle()), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"a table of", "1000000"}));
}

class LongPrime : public FullTest<clfftPrecision> {};

TEST_P(LongPrime, BakesInTwiceItsTablesAnd200Megabytes) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, whose peak is its own
  const auto peak_bytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
  };
  const auto exit_with_verdict = [&] {
    const TestPlan plan{16'777'213};
    require(clfftSetPlanPrecision(plan, GetParam()));
    const Count before = peak_bytes();
    const std::string text = description(plan);
    const Count tables = std::stoll(text.substr(text.find("tables: ") + 8));
    std::_Exit(peak_bytes() - before <= 2 * tables + 200'000'000 ? 0 : 1);
  };
  EXPECT_EXIT(exit_with_verdict(), testing::ExitedWithCode(0), "");
}

INSTANTIATE_TEST_SUITE_P(Full, LongPrime, testing::Values(CLFFT_SINGLE, CLFFT_DOUBLE));

}  // namespace
}  // namespace clfft::test
