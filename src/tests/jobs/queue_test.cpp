// Jobs on two devices: where they go, what they give back, and how a queue fills and ends.

#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <future>
#include <map>
#include <numeric>
#include <set>
#include <thread>

#include "jobs/harness.hpp"
#include "support/plan.hpp"
#include "support/sample_plans.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using testing::Each;
using testing::HasSubstr;

constexpr const char* counting = "kernel void count(global int* n) { ++*n; }";
constexpr const char* spinning =
    "kernel void spin(volatile global uint* n, uint turns) { while (turns-- > 0) *n = *n * 3 + 1; }";

Job count_once(int& counter) { return std::move(Job(counting, "count", {1}).in_out({&counter, 1})); }

// Far longer than it takes to submit some jobs.
Job keep_busy(cl_uint& word) {
  return std::move(Job(spinning, "spin", {1}).in_out({&word, 1}).value(cl_uint{1} << 22U));
}

std::vector<JobResult> all_results(const JobQueue& jobs, clfftClosing closing = CLFFT_DRAIN) {
  jobs.close(closing);
  std::vector<JobResult> results;
  while (const auto result = jobs.take_any()) results.push_back(*result);
  return results;
}

cl_ulong submit_sample(const JobQueue& jobs, clfftPlanHandle plan, Arrays& arrays, cl_device_id device) {
  std::vector<clfftJobArgument> arguments;
  for (Contents& array : arrays) arguments.push_back({array.bytes.data(), array.bytes.size(), CLFFT_ACCESS_IN_OUT});
  auto job = sized<clfftJob>();
  job.device = device;
  job.argumentCount = static_cast<cl_uint>(arguments.size());
  job.arguments = arguments.data();
  job.plan = plan;
  job.direction = CLFFT_FORWARD;
  job.alpha = 1;
  cl_ulong id = 0;
  require(clfftSubmitJob(jobs.handle(), &job, &id));
  return id;
}

class PlanJob : public Jobs, public testing::WithParamInterface<SamplePlan> {};

TEST_P(PlanJob, GivesWhatThePlanGivesOnEachDeviceAndOutlivesIt) {
  std::vector<Arrays> arrays(devices.size(), GetParam().arrays);
  const JobQueue jobs(devices);
  clfftPlanHandle plan = 0;
  require(GetParam().create(&plan));
  require(GetParam().set_up(plan));
  std::vector<cl_ulong> ids(devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i) ids[i] = submit_sample(jobs, plan, arrays[i], devices[i]);
  require(clfftDestroyPlan(&plan));
  const Arrays expected = GetParam().outcome();
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const JobResult result = jobs.take(ids[i]);
    result.check();
    EXPECT_EQ(result.device, devices[i]);
    EXPECT_TRUE(agree(arrays[i], expected));
  }
}

INSTANTIATE_TEST_SUITE_P(Jobs, PlanJob, testing::ValuesIn(sample_plans()), testing::PrintToStringParamName());

TEST_F(Jobs, AKernelTakesEveryKindOfArgument) {
  const char* source = R"(kernel void reverse(global const int* in, global int* out, local int* room, int add) {
    room[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = room[1 - get_local_id(0)] + add;
  })";
  const std::vector in{1, 2, 3, 4};
  std::vector<int> out(4);
  const JobQueue jobs(devices);
  const cl_ulong id = jobs.submit(Job(source, "reverse", {4}, {2}).in(in).out(out).local(8).value(10).tag(&out));
  const JobResult result = jobs.take(id);
  EXPECT_THAT(out, testing::ElementsAre(12, 11, 14, 13));
  EXPECT_THAT(result, testing::FieldsAre(id, &out, CLFFT_SUCCESS, false, "", devices[0], testing::Gt(0), testing::Gt(0),
                                         testing::Gt(0), testing::Gt(0)));
}

TEST_F(Jobs, AnArrayLongerThanThePinnedMemoryArrivesWhole) {
  std::vector<cl_uint> values((5 << 20) + 3);
  std::iota(values.begin(), values.end(), 0);
  std::vector<cl_uint> expected(values.size());
  std::iota(expected.begin(), expected.end(), 1);
  const JobQueue jobs(devices);
  const Job job("kernel void next(global uint* n) { ++n[get_global_id(0)]; }", "next", {values.size()});
  jobs.take(jobs.submit(Job(job).in_out(values))).check();
  EXPECT_TRUE(values == expected);
}

TEST_F(Jobs, APlanIsBakedOnceForEachDeviceAndAgainWhenItChanges) {
  Fft plan(machine().context(), {16});
  const JobQueue jobs(devices);
  const auto sum_on = [&](cl_device_id device) {
    std::vector<std::complex<float>> signal(16, 1);
    jobs.take(jobs.submit(Job(plan).in_out(signal).on(device))).check();
    return signal[0].real();
  };
  require(bake(TestPlan({2})));  // the first bake of a process may also compile a probe of the device
  const int before = usage().compiles;
  for (const cl_device_id device : devices) EXPECT_EQ(sum_on(device), 16);
  EXPECT_EQ(usage().compiles - before, 2);
  {
    const Fault any_bake(0, "clCreateKernel");
    for (const cl_device_id device : devices) EXPECT_EQ(sum_on(device), 16);
  }
  plan.set_scale(CLFFT_FORWARD, 2);
  EXPECT_EQ(sum_on(devices[1]), 32);
}

TEST_F(Jobs, CallbacksReadAndWriteTheJobsOwnUserdata) {
  const char* source = R"(void keep(global void* out, uint i, global void* powers, float2 bin) {
    ((global float*)powers)[i] = dot(bin, bin);
  })";
  Fft plan(machine().context(), {2});
  plan.set_callback(POSTCALLBACK, {"keep", source, {upload(std::vector<float>(2))()}});
  std::vector<std::complex<float>> signal{3, 1};
  std::vector<float> powers(2);
  const JobQueue jobs(devices);
  jobs.take(jobs.submit(Job(plan).in(signal).then_userdata().out(powers))).check();
  EXPECT_THAT(powers, testing::ElementsAre(16, 4));
  EXPECT_THAT(jobs.take(jobs.submit(Job(plan).in(signal).then_userdata().out(powers).out(powers))).message,
              HasSubstr("2 userdata arrays"));
}

TEST_F(Jobs, FromManyThreadsRunOnceEachAndUseBothDevices) {
  std::vector<int> counters(400);
  const JobQueue jobs(devices, 3);
  std::vector<std::jthread> producers(4);
  for (std::size_t first = 0; first < producers.size(); ++first) {
    producers[first] = std::jthread([&, first, step = producers.size()] {
      for (std::size_t i = first; i < counters.size(); i += step) jobs.submit(count_once(counters[i]));
    });
  }
  producers.clear();
  std::set<cl_ulong> ids;
  std::set<cl_device_id> used;
  for (const JobResult& result : all_results(jobs)) {
    result.check();
    EXPECT_TRUE(ids.insert(result.id).second);
    used.insert(result.device);
  }
  EXPECT_THAT(counters, Each(1));
  EXPECT_EQ(ids.size(), counters.size());
  EXPECT_EQ(used.size(), 2U);
}

TEST_F(Jobs, GoToTheTypeThatTheyName) {
  int counter = 0;
  const JobQueue jobs(devices);
  const cl_device_type type = cl::Device(devices[1], true).getInfo<CL_DEVICE_TYPE>();
  EXPECT_EQ(
      cl::Device(jobs.take(jobs.submit(count_once(counter).on_type(type))).device, true).getInfo<CL_DEVICE_TYPE>(),
      type);
  EXPECT_THAT([&] { jobs.submit(count_once(counter).on_type(CL_DEVICE_TYPE_CUSTOM)); },
              fails_with(CLFFT_DEVICE_NOT_FOUND, "type"));
  EXPECT_EQ(counter, 1);
}

// With one job on the device and two waiting, the next is accepted only when the first has ended.
TEST_F(Jobs, AFullQueueMakesTheProducerWait) {
  std::vector<cl_uint> words(8);
  const JobQueue jobs({devices[0]}, 2, 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    jobs.submit(keep_busy(words[i]));
    if (i >= 3) {
      EXPECT_TRUE(jobs.take_within(0, i - 2).has_value()) << i;
    }
  }
}

TEST_F(Jobs, ThatAreCancelledSaySoAndHaveNotRun) {
  cl_uint word = 0;
  std::vector<int> counters(50);
  const JobQueue jobs({devices[0]}, 0, 1);
  jobs.submit(keep_busy(word));
  for (int& counter : counters) jobs.submit(count_once(counter).tag(&counter));
  const std::vector<JobResult> results = all_results(jobs, CLFFT_CANCEL);
  EXPECT_EQ(results.size(), 1 + counters.size());
  EXPECT_GT(std::ranges::count(results, true, &JobResult::cancelled), 0);
  for (const JobResult& result : results) {
    EXPECT_EQ(result.status, result.cancelled ? CLFFT_INVALID_OPERATION : CLFFT_SUCCESS);
    EXPECT_TRUE(result.tag == nullptr || *static_cast<int*>(result.tag) == (result.cancelled ? 0 : 1));
  }
  EXPECT_THAT([&] { jobs.submit(keep_busy(word)); }, fails_with(CLFFT_INVALID_OPERATION, "closed"));
}

TEST_F(Jobs, ClosingWakesAThreadThatWaitsForResults) {
  const JobQueue jobs(devices);
  EXPECT_FALSE(jobs.take_within(0.01));
  auto waiter = std::async(std::launch::async, [&] { return jobs.take_any(); });
  jobs.close();
  EXPECT_FALSE(waiter.get());
}

TEST_F(Jobs, ThatFailAreReportedAndTheOthersGoOn) {
  int counter = 0, spare = 0;
  const Fft plan(machine().context(), {16});
  const std::vector<std::pair<Job, std::string>> failures{
      {Job("kernel void f() {\n undeclared = 1; }", "f", {1}), "undeclared"},
      {Job(counting, "another", {1}), "another"},
      {Job(counting, "count", {1}), "takes 1 arguments"},
      {Job(spinning, "spin", {1}).in({&spare, 1}).value('x'), "argument 1"},
      {Job(counting, "count", {1 << 20}, {1 << 20}).in({&spare, 1}), "groups of"},
      {Job(counting, "count", {1}).out({&spare, std::size_t{1} << 44U}), "cannot allocate"},
      {Job(plan).in_out({&spare, 1}), "holds 4 bytes"},
  };
  const JobQueue jobs(devices);
  for (const auto& [job, words] : failures) {
    const JobResult result = jobs.take(jobs.submit(job));
    EXPECT_NE(result.status, CLFFT_SUCCESS) << words;
    EXPECT_THAT(result.message, HasSubstr(words));
    jobs.take(jobs.submit(count_once(counter).on(result.device))).check();
  }
  EXPECT_EQ(counter, std::ssize(failures));
}

TEST_F(Jobs, SurviveEachFailedCall) {
  const SamplePlan sample = sample_plan("filter");
  const Arrays expected = sample.outcome();
  const JobQueue jobs({devices[0]}, 0, 1);
  std::string victim = "none yet";
  for (int spared = 0; !victim.empty() && !HasFailure(); ++spared) {
    clfftPlanHandle plan = 0;
    require(sample.create(&plan));
    require(sample.set_up(plan));
    Arrays first = sample.arrays, second = sample.arrays;
    std::string message;
    try {
      const Fault fault(spared);
      message = jobs.take(submit_sample(jobs, plan, first, nullptr)).message;
      victim = fault.victim();
    } catch (const std::runtime_error& refusal) {
      message = refusal.what();
    }
    EXPECT_TRUE(!message.empty() || agree(first, expected)) << victim;
    jobs.take(submit_sample(jobs, plan, second, nullptr)).check();
    EXPECT_TRUE(agree(second, expected)) << victim;
    require(clfftDestroyPlan(&plan));
  }
}

TEST_F(Jobs, BadArgumentsAreRefusedAtOnce) {
  const JobQueue jobs(devices);
  const auto making = [](const std::vector<cl_device_id>& list, cl_uint lanes) {
    return [=] { const JobQueue made(list, 0, lanes); };
  };
  EXPECT_THAT(making({devices[0], devices[0]}, 0), fails_with(CLFFT_INVALID_DEVICE, "again"));
  EXPECT_THAT(making({nullptr}, 0), fails_with(CLFFT_INVALID_DEVICE, "NULL"));
  EXPECT_THAT(making(devices, 65), fails_with(CLFFT_INVALID_ARG_VALUE, "at most 64"));

  const auto submitting = [&](const Job& job) { return [&jobs, job] { jobs.submit(job); }; };
  EXPECT_THAT(submitting(Job("", "f", {1})), fails_with(CLFFT_INVALID_ARG_VALUE, "neither"));
  EXPECT_THAT(submitting(Job(counting, "count", {0})), fails_with(CLFFT_INVALID_GLOBAL_WORK_SIZE, "is 0"));
  EXPECT_THAT(submitting(Job(counting, "count", {1, 1, 1, 1})), fails_with(CLFFT_INVALID_WORK_DIMENSION, "not 4"));
  EXPECT_THAT(submitting(Job(counting, "count", {1}).in({static_cast<int*>(nullptr), 1})),
              fails_with(CLFFT_INVALID_HOST_PTR, "argument 0"));
  EXPECT_THAT([&] { static_cast<void>(jobs.take(7)); }, fails_with(CLFFT_INVALID_ARG_VALUE, "no job 7"));
  EXPECT_THAT([&] { static_cast<void>(jobs.take_within(-1)); }, fails_with(CLFFT_INVALID_ARG_VALUE, "-1 seconds"));
  EXPECT_TRUE(all_results(jobs).empty());

  clfftPlanHandle as_plan = jobs.handle();
  EXPECT_TRUE(refused(clfftDestroyPlan(&as_plan), CLFFT_INVALID_PLAN, {"another kind"}));
  EXPECT_TRUE(refused(clfftCloseJobQueue(TestPlan({4}), CLFFT_DRAIN), CLFFT_INVALID_PLAN, {"another kind"}));
}

}  // namespace
}  // namespace clfft::test
