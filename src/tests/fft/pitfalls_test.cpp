// Kinds of fault that users of GPU FFT libraries have met. Those about queues and lifetimes are in api/.

#include <algorithm>

#include "support/checker.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using enum Pose;

class Pitfall : public testing::TestWithParam<Problem> {};

TEST_P(Pitfall, MatchesFftw) { EXPECT_TRUE(is_solved(GetParam())); }

INSTANTIATE_TEST_SUITE_P(RareLengths, Pitfall,
                         testing::Values(c2c({149}).in_place(), r2c({1 << 25}), c2c({3146}).f64().on(gpu),
                                         c2c({3718}).f64(), c2c({4394}).f64(), c2c({65537})),
                         test_name);

INSTANTIATE_TEST_SUITE_P(DegenerateShapes, Pitfall,
                         testing::Values(c2c({1, 11}).f64().times({3}), c2c({1, 13}).f64().times({3}).in_place(),
                                         c2c({1}).times({2}).scaled(3), c2r({2, 2}), r2c({1, 6}), c2r({1}).on(gpu),
                                         c2c({2, 1, 2}).times({3}).strided({1, 0, 2, 4}),
                                         trig({1, 2}, {CLFFT_DST_II, CLFFT_DCT_I}),
                                         real_filter({1}, {3}, CLFFT_LINEAR_FULL)),
                         test_name);

INSTANTIATE_TEST_SUITE_P(
    Strides, Pitfall,
    testing::Values(c2c({4096}).f64().in_place().times({8}).strided({12, 1}),
                    r2c({8, 4}).times({3}).strided({1, 9, 37}, {1, 5, 20}),
                    r2c({8, 6}).times({1}).in_place().strided({12, 1, 0}, {6, 1, 0}),
                    c2r({40, 30}).times({2}).in_place().strided({30, 1, 1200}, {60, 1, 2400}).on(cramped_gpu),
                    r2c({600}).times({3}).strided({3, 1801}, {2, 603}).on(cramped_gpu),
                    c2c({20}).times({6}).strided({1, 0}, {1, 20})),
    test_name);

INSTANTIATE_TEST_SUITE_P(ExactBuffers, Pitfall, testing::Values(r2c({8, 8}), r2c({8192}).with_scratch().on(gpu_16k)),
                         test_name);

INSTANTIATE_TEST_SUITE_P(DriverAccuracy, Pitfall, testing::Values(c2c({25, 25, 25}).on(no_extras)), test_name);

TEST(Pitfalls, DefaultStridesOfARealPlanAreTakenLiterally) {
  const TestPlan plan({16, 16});
  require(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  require(clfftSetPlanBatchSize(plan, 2));
  EXPECT_TRUE(solves(plan, r2c({16, 16}).times({2}).strided({1, 16, 256})));

  require(clfftSetResultLocation(plan, CLFFT_INPLACE));
  EXPECT_EQ(bake(plan), CLFFT_SUCCESS) << "the result is undefined, but programs bake such plans";
}

TEST(Pitfalls, SourceIsStrictOpenClWithoutWarnings) {
  for (const Problem& problem : {c2c({1024}).in_place().on(gpu), c2c({1001}).planar().on(no_extras),
                                 r2c({347}).on(cramped_gpu), r2c({48, 10, 6}).f64().in_place().on(narrow_cpu)}) {
    require(clfftSetup(nullptr));
    require(clfftTeardown());  // so that the bake has to compile
    require(bake(TestPlan(problem)));
    const cl::Program program(machine().context, usage().last_source);
    EXPECT_EQ(clBuildProgram(program(), 0, nullptr, "-cl-std=CL1.2 -Werror", nullptr, nullptr), CL_SUCCESS)
        << problem << '\n'
        << program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(machine().device);
  }
}

TEST(Pitfalls, CallbacksFollowTheBuffersOfEachCall) {
  const Problem problem = c2c({200, 200}).times({1}).in_place().counted(Sides::input);
  const TestPlan plan(problem);
  Trial first(problem);
  Trial second(problem);
  first.enqueue(plan);
  second.enqueue(plan);
  EXPECT_TRUE(is_right(first));
  EXPECT_TRUE(is_right(second));
}

TEST(Scratch, TheDeclaredSizeIsAllThatIsUsed) {
  const Problem problem = r2c({8192, 256}).in_place().with_scratch();
  const TestPlan plan(problem);
  Trial trial(problem);
  const std::size_t before_bake = usage().buffer_bytes;
  require(bake(plan));
  EXPECT_LT(usage().buffer_bytes - before_bake, 1U << 20) << "tables stay small beside 8 MiB of data";

  const clfftOperands operands = trial.operands(plan);
  const std::size_t before_run = usage().buffer_bytes;
  require(clfftEnqueueOperands(plan, machine().queue(), &operands, 0, nullptr, nullptr));
  EXPECT_EQ(usage().buffer_bytes, before_run);
  EXPECT_TRUE(is_right(trial));
}

TEST(Scratch, ThePlansOwnIsAllocatedOnce) {
  const Problem problem = c2c({263}).on(cramped_gpu);
  const TestPlan plan(problem);
  Trial trial(problem);
  trial.enqueue(plan);
  const std::size_t before = usage().buffer_bytes;
  for (int run = 0; run < 5; ++run) trial.enqueue(plan);
  EXPECT_EQ(usage().buffer_bytes, before);
  EXPECT_TRUE(is_right(trial));
}

TEST(Scratch, IsAtMostOneComplexArrayForSmoothLengths) {
  for (const Problem& problem : {c2c({30030}).on(cramped_gpu), r2c({3000}).in_place().on(cramped_gpu),
                                 c2r({12, 14, 16}).on(cramped_gpu), c2c({600}).half().planar().on(cramped_gpu)}) {
    const auto points = static_cast<std::size_t>(product(problem.lengths) * product(problem.batch));
    EXPECT_LE(scratch_bytes(TestPlan(problem)), points * sizeof(cl_float2)) << problem;
  }
}

TEST(Scratch, OnePassIsOneLaunchAndNeedsNone) {
  for (const Problem& problem : {c2c({1024}).in_place(), c2c({1009}).f64().on(gpu), r2c({4096}).on(gpu),
                                 complex_filter({1024}, {1024}, CLFFT_CIRCULAR).in_place().on(gpu)}) {
    const TestPlan plan(problem);
    EXPECT_EQ(pass_count(plan), 1U) << description(plan);
    EXPECT_EQ(scratch_bytes(plan), 0U) << description(plan);
    Trial trial(problem);
    trial.enqueue(plan);  // prepares a filter
    const int before = usage().launches;
    trial.enqueue(plan);
    EXPECT_EQ(usage().launches - before, 1) << description(plan);
    machine().queue.finish();
  }
}

// The tables rely on this to reach the plans of long transforms at small sizes.
TEST(Poses, CrampedDevicesTakeSeveralPasses) {
  for (const Problem& problem : {several_passes(), c2c({2048}).f64().on(cramped_cpu),
                                 c2c({720}).times({37}).planar(Sides::output).on(chunking_cpu)}) {
    EXPECT_GT(pass_count(TestPlan(problem)), 1U) << problem;
  }
}

}  // namespace
}  // namespace clfft::test
