// Fails each OpenCL call of a plan's life in turn.

#include <gmock/gmock.h>

#include <set>

#include "runtime/opencl/program_cache.hpp"
#include "runtime/temporary_store.hpp"
#include "support/plan.hpp"
#include "support/sample_plans.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

// The calls that take a sample plan from nothing to a result. It can go on with the one that failed.
class Life {
 public:
  explicit Life(const SamplePlan& sample) : sample_(sample) {}
  Life(const Life&) = delete;
  Life& operator=(const Life&) = delete;
  ~Life() { clfftDestroyPlan(&plan_); }

  [[nodiscard]] clfftStatus go_on(const std::vector<cl::Buffer>& buffers, const cl::CommandQueue& queue) {
    const std::array<std::function<clfftStatus()>, 4> calls{
        [&] { return sample_.create(&plan_); }, [&] { return sample_.set_up(plan_); },
        [&] { return bake(plan_, queue); }, [&] { return sample_.enqueue(plan_, buffers, queue, &done_()); }};
    for (; next_ < calls.size(); ++next_)
      if (const clfftStatus status = calls.at(next_)(); status != CLFFT_SUCCESS) return status;
    return CLFFT_SUCCESS;
  }

  [[nodiscard]] const cl::Event& done() const { return done_; }

 private:
  const SamplePlan& sample_;
  clfftPlanHandle plan_ = 0;
  cl::Event done_;
  std::size_t next_ = 0;
};

struct Toll {
  std::set<std::string> reported, absorbed;  // the functions whose failure came back, and those that were done without
};

// False once there is no call left to fail.
bool live_with_fault(const SamplePlan& sample, int spared, const Arrays& expected, Toll& toll) {
  const cl::CommandQueue queue = new_queue(spared % 2 == 0 ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  std::vector<cl::Buffer> buffers = sample.uploaded();
  Life life(sample);
  std::optional<Fault> fault(spared);
  const clfftStatus status = life.go_on(buffers, queue);
  const std::string victim = fault->victim();
  fault.reset();

  SCOPED_TRACE("call " + std::to_string(spared) + ", " + victim);
  if (status != CLFFT_SUCCESS) {
    EXPECT_EQ(status, CLFFT_OUT_OF_HOST_MEMORY) << clfftGetLastMessage();
    EXPECT_STRNE(clfftGetLastMessage(), "");
    EXPECT_EQ(life.done()(), nullptr);
    queue.finish();
    buffers = sample.uploaded();
    require(life.go_on(buffers, queue));
  }
  life.done().wait();
  EXPECT_TRUE(agree(sample.downloaded(buffers), expected));
  if (!victim.empty()) (status == CLFFT_SUCCESS ? toll.absorbed : toll.reported).insert(victim);
  return !victim.empty();
}

// `reset` runs before each life and after it, so that what the library may keep is the same both times.
Toll fail_each_call(const SamplePlan& sample, const std::function<void()>& reset = [] {}) {
  const Arrays expected = sample.outcome();
  Toll toll;
  for (int spared = 0, more = 1; more != 0 && !testing::Test::HasFailure(); ++spared) {
    reset();
    const std::int64_t references = usage().references;
    more = live_with_fault(sample, spared, expected, toll) ? 1 : 0;
    reset();
    EXPECT_EQ(usage().references, references) << "after call " << spared << " failed";
  }
  return toll;
}

class FailedCall : public testing::TestWithParam<SamplePlan> {};

TEST_P(FailedCall, IsReportedLeaksNothingAndLeavesThePlanUsable) {
  const Toll toll = fail_each_call(GetParam());
  EXPECT_THAT(toll.reported, testing::IsSupersetOf({"clCreateKernel", "clSetKernelArg", "clEnqueueNDRangeKernel"}));
  EXPECT_THAT(toll.absorbed, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Plans, FailedCall, testing::ValuesIn(sample_plans()), testing::PrintToStringParamName());

SamplePlan quickest_to_compile() { return sample_plan("transpose_20_13_4"); }

TEST(FailedCompile, IsReportedAndTriedAgain) {
  const Toll toll = fail_each_call(quickest_to_compile(), runtime::forget_programs);
  EXPECT_THAT(toll.reported, testing::IsSupersetOf({"clCreateProgramWithSource", "clBuildProgram"}));
  EXPECT_THAT(toll.absorbed, testing::IsEmpty());
}

TEST(FailedCompile, OfAStoredProgramOnlyCostsACompile) {
  const TemporaryStore store;
  runtime::forget_programs();
  const Toll toll = fail_each_call(quickest_to_compile(), runtime::forget_programs);
  EXPECT_THAT(toll.absorbed, testing::IsSupersetOf({"clCreateProgramWithBinary", "clBuildProgram"}));
}

}  // namespace
}  // namespace clfft::test
