// Setup, teardown, handles and what the environment asks for.

#include <clAmdFft.h>
#include <clFFT.jobs.h>

#include <cstdlib>
#include <filesystem>
#include <future>
#include <set>

#include "support/checker.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"
#include "support/temporary_folder.hpp"

namespace clfft::test {
namespace {

static_assert(CLFFT_NOTIMPLEMENTED == 4097 && CLFFT_INVALID_PLAN == 4102 && CLFFT_ENDSTATUS == 4105);
static_assert(CLFFT_INVALID_GLOBAL_WORK_SIZE == CL_INVALID_GLOBAL_WORK_SIZE);
static_assert(CLFFT_FORWARD == -1 && CLFFT_BACKWARD == 1 && CLFFT_REAL == 5 && CLFFT_DOUBLE == 2 && POSTCALLBACK == 1);
static_assert(sizeof(clfftStatus) == 4 && offsetof(clfftSetupData, debugFlags) == 16);

bool is_alive(clfftPlanHandle plan) {
  std::size_t batch = 0;
  return clfftGetPlanBatchSize(plan, &batch) == CLFFT_SUCCESS;
}

void forget_programs() {
  require(clfftSetup(nullptr));
  require(clfftTeardown());
}

TEST(Setup, ReportsTheVersionOfTheInterface) {
  std::array<cl_uint, 3> version{};
  require(clfftGetVersion(version.data(), &version[1], &version[2]));
  EXPECT_EQ(version, (std::array<cl_uint, 3>{2, 12, 2}));
  clfftSetupData data{9, 9, 9, 9};
  require(clfftInitSetupData(&data));
  EXPECT_EQ((std::array{data.major, data.minor, data.patch}), version);
  EXPECT_EQ(data.debugFlags, 0U);
}

TEST(Setup, AcceptsAnyVersionAndUnknownFlags) {
  for (const clfftSetupData& data : {clfftSetupData{0, 0, 0, 0}, clfftSetupData{99, 1, 1, 0xF0}}) {
    EXPECT_EQ(clfftSetup(&data), CLFFT_SUCCESS);
    EXPECT_EQ(clfftTeardown(), CLFFT_SUCCESS);
  }
}

TEST(Setup, OnlyTheLastTeardownFreesPlans) {
  for (int unmatched = 0; unmatched < 3; ++unmatched) EXPECT_EQ(clfftTeardown(), CLFFT_SUCCESS);
  require(clfftSetup(nullptr));
  const TestPlan plan({16});
  require(clfftSetup(nullptr));
  require(clfftTeardown());
  EXPECT_TRUE(is_alive(plan));
  require(clfftTeardown());
  EXPECT_FALSE(is_alive(plan));
}

TEST(Setup, APlanThatOutlivesTeardownIsStaleAndTheLibraryStillWorks) {
  require(clfftSetup(nullptr));
  const TestPlan plan(one_pass());
  require(bake(plan));
  require(clfftTeardown());
  clfftPlanHandle stale = plan;
  EXPECT_TRUE(refused(clfftDestroyPlan(&stale), CLFFT_INVALID_PLAN));
  EXPECT_TRUE(is_solved(one_pass()));
}

TEST(Setup, DumpsEachCompiledProgramOnRequest) {
  const TemporaryFolder folder;
  forget_programs();
  clfftSetupData data{2, 12, 2, CLFFT_DUMP_PROGRAMS};
  require(clfftSetup(&data));
  EXPECT_EQ(bake(TestPlan(one_pass())), CLFFT_SUCCESS);
  data.debugFlags = 0;
  require(clfftSetup(&data));
  EXPECT_EQ(bake(TestPlan(several_passes())), CLFFT_SUCCESS);
  require(clfftTeardown());
  require(clfftTeardown());

  const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder.path()), {});
  ASSERT_EQ(files.size(), 1U);
  EXPECT_TRUE(files[0].filename().string().starts_with("clfft.kernel.")) << files[0];
  EXPECT_EQ(files[0].extension(), ".cl");
  EXPECT_GT(std::filesystem::file_size(files[0]), 0U);
}

TEST(Setup, TheCachePathSavesTheCompileOfALaterSetup) {
  const TemporaryFolder folder;
  const auto compiles_of_a_setup = [] {
    require(clfftSetup(nullptr));
    const int before = usage().compiles;
    EXPECT_TRUE(is_solved(one_pass()));
    require(clfftTeardown());
    return usage().compiles - before;
  };
  setenv("CLFFT_CACHE_PATH", folder.path().c_str(), 1);
  forget_programs();
  EXPECT_GT(compiles_of_a_setup(), 0);
  EXPECT_EQ(compiles_of_a_setup(), 0);
  unsetenv("CLFFT_CACHE_PATH");
  EXPECT_GT(compiles_of_a_setup(), 0);
}

// These change the process for good, or end it.
class OwnProcessDeathTest : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(OwnProcessDeathTest, LeavingWithoutTeardownIsQuiet) {
  const auto leave = [] {
    require(clfftSetup(nullptr));
    const TestPlan plan(one_pass());
    std::exit(bake(plan));
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "^$");
}

TEST_F(OwnProcessDeathTest, TeardownWorksFromAStaticDestructor) {
  const auto leave = [] {
    const TestPlan plan(one_pass());
    std::atexit([] { std::_Exit(clfftTeardown()); });
    require(clfftSetup(nullptr));
    require(bake(plan));
    std::exit(1);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "^$");
}

TEST_F(OwnProcessDeathTest, AskingForNoScratchLeavesResultsRight) {
  const auto solve = [] {
    setenv("CLFFT_REQUEST_LIB_NOMEMALLOC", "0", 1);
    require(clfftSetup(nullptr));
    const auto verdict = is_solved(several_passes().in_place());
    std::cerr << verdict.message();
    std::exit(verdict ? 0 : 1);
  };
  EXPECT_EXIT(solve(), testing::ExitedWithCode(0), "");
}

TEST(Setup, TheLastTeardownWakesAThreadThatWaitsForAJob) {
  auto settings = sized<clfftJobQueue>();
  clfftJobQueueHandle jobs = 0;
  require(clfftCreateJobQueue(&jobs, &settings));
  auto waiter = std::async(std::launch::async, [&] {
    auto result = sized<clfftJobResult>();
    return clfftTakeJobResult(jobs, 0, 600, &result);
  });
  EXPECT_EQ(waiter.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  forget_programs();
  EXPECT_EQ(waiter.wait_for(std::chrono::seconds(60)), std::future_status::ready);
}

TEST(Handles, AreNeverZeroAndNeverReused) {
  std::set<clfftPlanHandle> seen{0};
  for (int round = 0; round < 4; ++round) {
    EXPECT_TRUE(seen.insert(TestPlan({16})).second);
    forget_programs();
  }
}

TEST(Handles, DestroyingZeroesTheHandleAndLeavesCopiesStale) {
  const TestPlan plan({16});
  clfftPlanHandle handle = plan;
  require(clfftDestroyPlan(&handle));
  EXPECT_EQ(handle, 0U);
  EXPECT_TRUE(refused(clfftDestroyPlan(&handle), CLFFT_INVALID_PLAN));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_PLAN, {std::to_string(plan)}));
  EXPECT_TRUE(refused(clfftSetPlanBatchSize(plan, 2), CLFFT_INVALID_PLAN));
  EXPECT_TRUE(refused(clfftSetPlanEffort(plan, CLFFT_MEASURE), CLFFT_INVALID_PLAN));
  EXPECT_TRUE(refused(enqueue(plan, zeros(128)), CLFFT_INVALID_PLAN));
}

TEST(Handles, APlanRetainsItsContextUntilDestroyed) {
  const cl::Context context(machine().device);
  const auto references = [&] { return context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const cl_uint before = references();
  {
    const TestPlan plan(one_pass(), context);
    const cl_uint held = references();
    EXPECT_GT(held, before);
    cl_context reported = nullptr;
    require(clfftGetPlanContext(plan, &reported));
    EXPECT_EQ(reported, context());
    EXPECT_EQ(references(), held);
  }
  EXPECT_EQ(references(), before);
}

TEST(Handles, TheLegacyNamesWorkOnTheSamePlans) {
  const TestPlan plan({16});
  require(clAmdFftSetPlanBatchSize(plan, 7));
  std::size_t batch = 0;
  require(clfftGetPlanBatchSize(plan, &batch));
  EXPECT_EQ(batch, 7U);
}

}  // namespace
}  // namespace clfft::test
