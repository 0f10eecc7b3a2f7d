// Events, queues, threads and devices.

#include <algorithm>
#include <deque>
#include <future>
#include <latch>

#include "runtime/gate.hpp"
#include "support/checker.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

// Bluestein over several passes cannot do without scratch, so transforms that shared it would spoil each other.
Problem needs_scratch() { return c2c({263}).times({200}).on(Pose::cramped_gpu); }

bool has_out_of_order_queues() {
  return (machine().device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

// Releases many transforms of one plan at once, dealt out over the queues.
void expect_right_when_overlapping(const Problem& problem, const std::vector<cl::CommandQueue>& queues) {
  const TestPlan plan(problem);
  ASSERT_TRUE(solves(plan, problem));
  std::deque<Trial> trials;
  while (trials.size() < 8) trials.emplace_back(problem, trials.size() % 3 == 0 ? CLFFT_BACKWARD : CLFFT_FORWARD);
  Gate gate;
  for (std::size_t i = 0; i < trials.size(); ++i) trials[i].enqueue(plan, queues[i % queues.size()], gate.wait_list());
  gate.open();
  for (const cl::CommandQueue& queue : queues) queue.flush();
  for (const cl::CommandQueue& queue : queues) finish(queue);
  for (Trial& trial : trials) EXPECT_TRUE(is_right(trial));
}

TEST(Queues, OnePlanRunsOnTwoAtOnce) {
  expect_right_when_overlapping(needs_scratch(), {new_queue(), new_queue()});
  expect_right_when_overlapping(c2c({16384}).times({8}), {new_queue(), new_queue()});
}

TEST(Queues, OutOfOrderKeepsPassesInOrderAndTransformsApart) {
  if (!has_out_of_order_queues()) GTEST_SKIP() << "the device has no out-of-order queues";
  expect_right_when_overlapping(needs_scratch(), {new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)});
}

TEST(Queues, AFilterIsPreparedBeforeAnyQueueUsesIt) {
  const Problem problem = complex_filter({700}, {50}, CLFFT_LINEAR_VALID).on(Pose::cramped_gpu);
  const TestPlan plan(problem);
  require(bake(plan));
  const std::array queues{new_queue(), new_queue()};
  Trial first(problem);
  Trial second(problem);
  Gate gate;
  first.enqueue(plan, queues[0], gate.wait_list());
  second.enqueue(plan, queues[1]);
  queues[1].flush();
  gate.open();
  for (const cl::CommandQueue& queue : queues) finish(queue);
  EXPECT_TRUE(is_right(first));
  EXPECT_TRUE(is_right(second));
}

TEST(Queues, BakingDoesNotWaitForEarlierWork) {
  const cl::CommandQueue queue = new_queue();
  const TestPlan plan(several_passes());
  std::future<clfftStatus> baked;
  Gate gate;
  const std::vector wait_list{cl::Event(gate.wait_list()[0], true)};
  queue.enqueueBarrierWithWaitList(&wait_list);
  baked = std::async(std::launch::async, [&] { return bake(plan, queue); });
  ASSERT_EQ(baked.wait_for(std::chrono::minutes(2)), std::future_status::ready) << "the bake hangs";
  EXPECT_EQ(baked.get(), CLFFT_SUCCESS);
}

TEST(Events, NothingIsReadBeforeTheWaitListCompletes) {
  const Problem problem = several_passes();
  const TestPlan plan(problem);
  Trial trial(problem);
  const std::vector<std::complex<float>> input(trial.input().begin(), trial.input().end());
  const cl::Buffer late = zeros(input.size() * sizeof input[0]);
  const cl::CommandQueue queue = new_queue();

  Gate gate;
  const std::vector held{cl::Event(gate.wait_list()[0], true)};
  cl::Event written;
  machine().queue.enqueueWriteBuffer(late, CL_FALSE, 0, input.size() * sizeof input[0], input.data(), &held, &written);
  machine().queue.flush();
  clfftOperands operands = trial.operands(plan);
  operands.input[0].memory = late();
  cl::Event done;
  require(clfftEnqueueOperands(plan, queue(), &operands, 1, &written(), &done()));
  queue.flush();
  EXPECT_GT(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
  gate.open();
  done.wait();
  EXPECT_TRUE(is_right(trial));
}

TEST(Events, TheOutEventCoversTheWholeTransform) {
  const cl::CommandQueue queue =
      new_queue(CL_QUEUE_PROFILING_ENABLE | (has_out_of_order_queues() ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0));
  for (const Problem& problem : {c2c({16384}).times({64}), needs_scratch()}) {
    const TestPlan plan(problem);
    Trial trial(problem);
    const cl::Event done = trial.enqueue(plan, queue, {}, true);
    done.wait();
    EXPECT_TRUE(is_right(trial));
    EXPECT_EQ(done.getInfo<CL_EVENT_COMMAND_QUEUE>()(), queue());
    EXPECT_GT(done.getProfilingInfo<CL_PROFILING_COMMAND_END>(), done.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>());
  }
}

TEST(Events, AnEmptyWaitListIsNotLookedAt) {
  const TestPlan plan(one_pass());
  Trial trial(one_pass());
  clfftOperands operands = trial.operands(plan);
  cl_command_queue queue = machine().queue();
  cl_event none = nullptr;
  require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, &none, nullptr, &operands.input[0].memory,
                                &operands.output[0].memory, nullptr));
  EXPECT_TRUE(is_right(trial));
}

TEST(Events, QueuedTransformsOutliveTheirPlan) {
  Trial trial(needs_scratch());
  const cl::CommandQueue queue = new_queue();
  Gate gate;
  trial.enqueue(TestPlan(needs_scratch()), queue, gate.wait_list());
  gate.open();
  queue.finish();
  EXPECT_TRUE(is_right(trial));
}

template <class Work>
void on_four_threads(Work work) {
  constexpr int count = 4;
  std::latch start(count);
  std::vector<std::future<void>> threads;
  while (threads.size() < count) {
    threads.push_back(std::async(std::launch::async, [&] {
      const cl::CommandQueue queue = new_queue();
      start.arrive_and_wait();
      work(queue);
    }));
  }
  for (auto& thread : threads) thread.get();
}

void expect_right_on(const cl::CommandQueue& queue, clfftPlanHandle plan, const Problem& problem) {
  Trial trial(problem);
  trial.enqueue(plan, queue);
  queue.finish();
  EXPECT_TRUE(is_right(trial));
}

TEST(Threads, ShareOneUnbakedPlan) {
  const TestPlan plan(needs_scratch());
  on_four_threads([&](const cl::CommandQueue& queue) {
    for (int round = 0; round < 5; ++round) expect_right_on(queue, plan, needs_scratch());
  });
}

TEST(Threads, MakeAndDestroyPlansAndCompileTheirSourceOnce) {
  require(bake(TestPlan(several_passes())));  // any probes of the device are behind us
  require(clfftSetup(nullptr));
  require(clfftTeardown());
  require(clfftSetup(nullptr));
  const int before = usage().compiles;
  on_four_threads([](const cl::CommandQueue& queue) {
    for (int round = 0; round < 10; ++round) {
      require(clfftSetup(nullptr));
      expect_right_on(queue, TestPlan(one_pass()), one_pass());
      require(clfftTeardown());
    }
  });
  EXPECT_EQ(usage().compiles - before, 1);
  require(clfftTeardown());
}

TEST(Devices, OfOneContextEachGetTheirOwnProgram) {
  const std::vector<cl::Device> devices = two_devices();
  if (devices.size() < 2) GTEST_SKIP() << "the platform has one device, and it cannot be divided";
  const cl::Context context(devices);
  const Problem problem = c2c({32}).times({40}).in_place();
  const std::array queues{cl::CommandQueue(context, devices[0]), cl::CommandQueue(context, devices[1])};
  const std::array<TestPlan, 2> plans{TestPlan(problem, context), TestPlan(problem, context)};
  require(bake(plans[0], queues[0]));
  require(bake(plans[1], queues[1]));

  const Values input = random_values(product(problem.extents(CLFFT_INPUT)), false, false, 1);
  for (std::size_t i = 0; i < 2; ++i) {
    std::vector<std::complex<float>> data(input.begin(), input.end());
    const cl::Buffer buffer(queues.at(i), data.begin(), data.end(), false);
    auto operands = sized<clfftOperands>();
    operands.direction = CLFFT_FORWARD;
    operands.input[0].memory = buffer();
    EXPECT_TRUE(refused(clfftEnqueueOperands(plans.at(1 - i), queues.at(i)(), &operands, 0, nullptr, nullptr),
                        CLFFT_DEVICE_MISMATCH));
    require(clfftEnqueueOperands(plans.at(i), queues.at(i)(), &operands, 0, nullptr, nullptr));
    cl::copy(queues.at(i), buffer, data.begin(), data.end());
    EXPECT_TRUE(is_right(problem, CLFFT_FORWARD, input, {data.begin(), data.end()}));
  }
}

}  // namespace
}  // namespace clfft::test
