// Plans whose kernels a driver refuses for their size. The spy plays that driver.
#include <gmock/gmock.h>

#include "api/testing.hpp"
#include "runtime/opencl/program_cache.hpp"
#include "runtime/store.hpp"
#include "runtime/temporary_store.hpp"
#include "support/checker.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Count card_bytes = 48 << 10;

// PoCL 5 says that no kernel has any.
bool reports_local_memory() {
  const cl::Program program = runtime::built_program(runtime::device_of(machine().queue),
                                                     "kernel void swap(global int* n) { local int a[2]; a[n[0]] = "
                                                     "n[1]; barrier(CLK_LOCAL_MEM_FENCE); *n = a[n[2]]; }");
  return cl::Kernel(program, "swap").getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(machine().device) > 0;
}

class SmallCard : public testing::Test {
 protected:
  void SetUp() override {
    if (real.device_understates_local_memory || real.kernels_understate_group_size || real.local_bytes < card_bytes ||
        !reports_local_memory())
      GTEST_SKIP() << "this device's own reports are not what limits its kernels";
  }

  // Makes the real device one with 48 KiB, of which its compiler takes so many bytes.
  [[nodiscard]] Misreport taking(Count bytes) const {
    return {CL_KERNEL_LOCAL_MEM_SIZE, [this, bytes](std::uint64_t declared) {
              return declared + real.local_bytes + real.local_reserve - card_bytes + bytes;
            }};
  }

  runtime::DeviceInfo real = info_of(Pose::real);
};

TEST_F(SmallCard, GetsSmallerTilesWhereItsCompilerAddsToThem) {
  const Problem full = c2c({6144}).times({1}).on(Pose::gpu);
  ASSERT_EQ(pass_count(TestPlan(full)), 1U);
  const Misreport card = taking(16);
  const TestPlan plan(full);
  EXPECT_TRUE(solves(plan, full));
  EXPECT_EQ(pass_count(plan), 2U);
}

TEST_F(SmallCard, SaysSoWhereNothingFits) {
  const Misreport card = taking(2 * card_bytes);
  EXPECT_TRUE(refused(bake(TestPlan(c2c({4}).on(Pose::serial_gpu))), CLFFT_OUT_OF_RESOURCES, {"local memory"}));
}

TEST_F(SmallCard, GetsSmallerGroupsWhereAKernelCannotHaveItsOwn) {
  const Problem problem = c2c({1024}).times({1}).on(Pose::gpu);
  ASSERT_THAT(description(TestPlan(problem)), Not(HasSubstr(" 24 work-items")));
  const Misreport card(CL_KERNEL_WORK_GROUP_SIZE, [](std::uint64_t) { return 24; });
  const TestPlan plan(problem);
  EXPECT_TRUE(solves(plan, problem));
  EXPECT_THAT(description(plan), HasSubstr(" 24 work-items"));
}

// The key and the recipe are as the release without a reserve wrote them. Its tile takes all 48 KiB.
TEST_F(SmallCard, FollowsAnOldTuningResultUnlessItNoLongerFits) {
  const TemporaryStore store;
  runtime::store::keep("tuning",
                       real.identity +
                           "\ndevice 0 256 49152 4\nproblem 0 0 0 0\nside 0 0 -1\nside 0 0 -1\n"
                           "axis 96 1 1 1 0 96 1 0 96\nrank 1 distances 96 96",
                       "recipe 1\nlanes 1\nsegment 0\nsweep 0 96\ntiling 256 -1 0 0 1 64\nradices 12 8\n");
  runtime::DeviceInfo card = info_of(Pose::gpu);
  card.local_bytes -= card.local_reserve = 64;
  for (const Count overhead : {0, 16}) {
    const Misreport compiler = taking(overhead);
    const Problem problem = c2c({96});
    const TestPlan plan(problem);
    api::assume_device(plan, card);
    EXPECT_TRUE(solves(plan, problem));
    EXPECT_EQ(description(plan).find("(12*8); 64 columns") != std::string::npos, overhead == 0) << description(plan);
  }
}

TEST(RefusedBuild, IsTriedAgainSmaller) {
  const Problem full = c2c({6144}).times({1}).on(Pose::gpu);
  for (const char* call : {"clBuildProgram", "clCreateKernel"}) {
    const TestPlan plan(full);
    runtime::forget_programs();
    const Fault refusal(0, call, CL_OUT_OF_RESOURCES);
    EXPECT_EQ(pass_count(plan), 2U);
    EXPECT_EQ(refusal.victim(), call);
  }
}

}  // namespace
}  // namespace clfft::test
