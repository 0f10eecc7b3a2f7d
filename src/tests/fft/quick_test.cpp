// The effort CLFFT_QUICK. A device and a precision cost one compile, and further problems none, so each test has many.

#include "support/checker.hpp"
#include "support/full.hpp"
#include "support/random_problem.hpp"
#include "support/signals/pipeline.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

// With callbacks the plan would not be a quick one.
Problem quick_problem(std::uint64_t seed, Pose pose, bool is_double) {
  Problem problem = random_problem(seed).quick().on(pose);
  problem.in.counted = problem.out.counted = false;
  problem.is_double = is_double;
  if (is_double) problem.in.half = problem.out.half = false;
  return problem;
}

std::vector<Problem> quick_rows() {
  return {
      c2c({1}),
      c2c({30030}),                 // every prime radix, in several sweeps
      c2c({4096}).in_place(),       // the longest tile
      c2c({2176}),                  // Bluestein for one factor of 34 x 64
      c2c({5003}).on_one_buffer(),  // and for a prime that no tile holds
      r2c({8198}).in_place(),       // the same between pairs of reals
      c2r({8198}),                  //
      r2c({2, 3}),                  // no butterfly along the halved axis
      c2r({17, 6}).planar(),        // odd
      c2c({37, 20}).transposed().in_place(),
      trig({45, 8}, {CLFFT_DCT_II, CLFFT_DST_III}),
      real_filter({100, 9}, {7, 4}, CLFFT_LINEAR_SAME).correlating(),
  };
}

void solve_with_one_compile(Pose pose, bool is_double) {
  std::vector<Problem> problems = quick_rows();
  for (std::uint64_t seed = 0; seed < 40; ++seed) problems.push_back(quick_problem(seed, pose, is_double));
  std::optional<int> compiles;
  for (Problem& problem : problems) {
    problem.is_double = is_double;
    EXPECT_TRUE(is_solved(problem.quick().on(pose)));
    if (!compiles) compiles = usage().compiles;
  }
  EXPECT_EQ(usage().compiles, compiles);
}

TEST(Quick, SolvesEveryKindWithOneCompile) { solve_with_one_compile(Pose::real, false); }
TEST(Quick, SolvesThemInDoubleOnASmallGpu) { solve_with_one_compile(Pose::cramped_gpu, true); }

void follow_pipelines(Pose pose, bool is_double, std::uint64_t seeds) {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    Pipeline pipeline = random_pipeline(seed);
    pipeline.pre = pipeline.post = Pipeline::Hook::none;
    pipeline.pose = pose;
    pipeline.is_double = is_double;
    pipeline.is_quick = true;
    if (is_double && pipeline.storage == CLFFT_STORAGE_HALF) pipeline.storage = CLFFT_STORAGE_NATIVE;
    EXPECT_TRUE(follows_its_definition(pipeline, {"quick"})) << "Seed: " << seed;
  }
}

TEST(Quick, HasTheStagesOfSignalProcessing) { follow_pipelines(Pose::real, false, 100); }

// With groups that end within a part, and a last group that leaves some of its parts empty.
TEST(Quick, SumsManyFramesInLevels) {
  for (const auto& [power, passes] : {std::pair{Power{.one_sided = true, .group = CLFFT_ALL_FRAMES}, "pass 6"},
                                      {Power{.magnitude = true, .group = 999, .decibels = true}, "pass 5"}})
    EXPECT_TRUE(follows_its_definition({.kind = Pipeline::Kind::real_forward,
                                        .lengths = {8},
                                        .batch = {2},
                                        .frames = Frames{.samples = 70'000, .hop = 1},
                                        .power = power,
                                        .is_quick = true,
                                        .scale = -0.5},
                                       {"quick", passes}));
}

TEST(Quick, LeavesCallbacksToKernelsOfTheirOwn) { EXPECT_TRUE(is_solved(c2c({8}).counted().quick())); }

TEST(Quick, HoldsTablesForBluesteinButNotForALongSmoothLength) {
  const auto table_bytes = [](Count length) {
    const TestPlan plan(c2c({length}).quick());
    cl_ulong bytes = 0;
    EXPECT_TRUE(solves(plan, c2c({length})));
    EXPECT_EQ(clfftGetPlanTableSize(plan, &bytes), CLFFT_SUCCESS);
    return bytes;
  };
  EXPECT_GT(table_bytes(20011), sizeof(cl_float2) * 3 * 20011);  // the chirp, and the spectrum of twice its length
  EXPECT_LT(table_bytes(20000), sizeof(cl_float2) * 20000 / 10);
}

class QuickOnDrawnDevice : public testing::TestWithParam<int> {};

TEST_P(QuickOnDrawnDevice, SolvesEveryKind) {
  solve_with_one_compile(roomy_drawn_pose(GetParam()), false);
  follow_pipelines(roomy_drawn_pose(GetParam()), false, 30);
}

INSTANTIATE_TEST_SUITE_P(Seed, QuickOnDrawnDevice, testing::Range(0, 2));

class QuickSweep : public FullTest<Pose> {};

TEST_P(QuickSweep, MatchesFftw) {
  for (const bool is_double : {false, true}) {
    solve_with_one_compile(GetParam(), is_double);
    follow_pipelines(GetParam(), is_double, 400);
    for (std::uint64_t seed = 40; seed < 400; ++seed)
      EXPECT_TRUE(is_solved(quick_problem(seed, GetParam(), is_double))) << "Seed: " << seed;
  }
}

class QuickLengths : public FullTest<bool> {};

TEST_P(QuickLengths, MatchFftw) {
  Counts lengths{59049, 78125, 117649, 161051, 371293, 1000000, 1 << 20, 65537, 100003, 1 << 23};
  for (Count length = 1; length <= 4096; ++length) lengths.push_back(length);
  for (const Count length : lengths) {
    Problem problem = c2c({length}).quick();
    problem.is_double = GetParam();
    EXPECT_TRUE(is_solved(problem));
  }
}

INSTANTIATE_TEST_SUITE_P(Full, QuickSweep,
                         testing::Values(Pose::real, Pose::gpu, Pose::cramped_gpu, Pose::serial_gpu, Pose::wide_cpu,
                                         Pose::cramped_cpu, Pose::chunking_cpu));
INSTANTIATE_TEST_SUITE_P(Full, QuickLengths, testing::Bool());

}  // namespace
}  // namespace clfft::test
