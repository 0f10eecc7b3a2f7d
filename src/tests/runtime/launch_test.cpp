#include "runtime/opencl/chain.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <set>

#include "runtime/gate.hpp"
#include "runtime/opencl/context.hpp"
#include "runtime/scratch_pool.hpp"

namespace clfft::test {
namespace {

using runtime::Chain;
using Events = Chain::Events;

class Queues : public testing::TestWithParam<cl_command_queue_properties> {
 protected:
  cl::CommandQueue queue = new_queue(GetParam());
  cl::CommandQueue other_queue = new_queue(GetParam());
  // Intel's CPU runtime leaves a host's first write to the first kernel that was enqueued. If that one is held back,
  // the write undoes what a kernel of another queue did meanwhile. So the number is there from the start.
  // ops/driver_faults.c shows the fault.
  int zero = 0;
  cl::Buffer number{machine().context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero};
  Gate gate;
};

class Chains : public Queues {};

TEST_P(Chains, RunInOrderAfterTheirWaitList) {
  Chain chain(queue, gate.wait_list(), Events::none);
  for (const int digit : {1, 2, 3}) chain.launch(append(number, digit), 1, 1, 0);
  const cl::Event last = chain.last();
  queue.flush();
  EXPECT_FALSE(runtime::finished(last));
  EXPECT_EQ(download<int>(number).at(0), 0);
  gate.open();
  last.wait();
  EXPECT_EQ(download<int>(number).at(0), 123);
}

TEST_P(Chains, EndWithTheirLastKernelsEvent) {
  Chain chain(queue, {}, Events::last);
  chain.launch(append(number, 1), 1, 1, 0);
  EXPECT_EQ(chain.last().getInfo<CL_EVENT_COMMAND_TYPE>(), static_cast<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL));
  chain.last().wait();
}

TEST_P(Chains, WithoutCommandsStillWait) {
  const cl::Event last = Chain(queue, gate.wait_list(), Events::last).last();
  queue.flush();
  EXPECT_FALSE(runtime::finished(last));
  gate.open();
  last.wait();
}

TEST_P(Chains, WaitForAnotherQueue) {
  Chain earlier(other_queue, gate.wait_list(), Events::last);
  earlier.launch(append(number, 2), 1, 1, 0);
  Chain later(queue, {}, Events::last);
  later.launch(append(number, 1), 1, 1, 0);
  later.last().wait();
  later.wait_for(earlier.last());
  later.launch(append(number, 3), 1, 1, 0);
  queue.flush();
  gate.open();
  later.last().wait();
  EXPECT_EQ(download<int>(number).at(0), 123);
}

TEST_P(Chains, TimeThePassesTheyAreToldOf) {
  const cl::CommandQueue profiling = new_queue(GetParam() | CL_QUEUE_PROFILING_ENABLE);
  Chain chain(profiling, {}, Events::timed);
  for (const int pass : {-1, 0, 2, 0}) chain.launch(append(number, 1), 1, 1, pass);
  EXPECT_THAT(chain.seconds_by_pass(), testing::ElementsAre(testing::Gt(0), 0, testing::Gt(0)));
}

TEST_P(Chains, ThatAreLongKeepFewLaunchesPending) {
  const cl::Kernel kernel = append(number, 0);
  Chain chain(queue, {}, Events::none);
  chain.launch(kernel, 1, 1, 0);
  chain.last().wait();
  std::deque<cl::Event> recent;
  for (int i = 0; i < 8 * Chain::stretch; i += 2) {
    chain.launch(kernel, 1, 1, 0);
    chain.launch(kernel, 1, 1, 0);
    recent.push_back(chain.last());
    if (std::ssize(recent) <= Chain::stretch + 1) continue;
    ASSERT_TRUE(runtime::finished(recent.front())) << i;
    recent.pop_front();
  }
  queue.finish();
}

// A wait would never end.
TEST_P(Chains, ThatAreLongDoNotWaitForWhatTheCallerHolds) {
  const cl::Kernel kernel = append(number, 0);
  const auto run_long = [&](Chain& chain) {
    for (int i = 0; i < 3 * Chain::stretch; ++i) chain.launch(kernel, 1, 1, 0);
  };
  Chain told_later(other_queue, {}, Events::last);
  run_long(told_later);
  told_later.last().wait();

  Chain listed(queue, gate.wait_list(), Events::none);
  run_long(listed);
  queue.enqueueBarrierWithWaitList();
  Chain behind(queue, {}, Events::last);
  run_long(behind);
  told_later.wait_for(behind.last());
  run_long(told_later);
  gate.open();
  told_later.last().wait();
}

class ScratchPools : public Queues {
 protected:
  // Appends the digit while holding a scratch buffer, and gives that buffer.
  cl::Buffer borrow(const cl::CommandQueue& on, std::span<const cl_event> wait_list, int digit) {
    Chain chain(on, wait_list, Events::last);
    cl::Buffer lent;
    pool.lend(chain, [&](const runtime::Buffer& scratch) {
      lent = cl::Buffer(static_cast<cl_mem>(scratch.memory), true);
      chain.launch(append(number, digit), 1, 1, 0);
    });
    on.flush();
    return lent;
  }

  runtime::OpenClContext context{machine().context};
  runtime::ScratchPool pool{context, 4096, 0};
};

TEST_P(ScratchPools, HaveOneBufferForOneQueueAndOrderItsUses) {
  const cl::Buffer first = borrow(queue, gate.wait_list(), 1);
  EXPECT_EQ(first.getInfo<CL_MEM_SIZE>(), 4096U);
  EXPECT_EQ(borrow(queue, {}, 2)(), first());
  EXPECT_EQ(download<int>(number).at(0), 0);
  gate.open();
  finish(queue);
  EXPECT_EQ(download<int>(number).at(0), 12);
}

TEST_P(ScratchPools, NeitherShareNorWaitAcrossQueues) {
  const cl::Buffer held = borrow(queue, gate.wait_list(), 2);
  EXPECT_NE(borrow(other_queue, {}, 1)(), held());
  finish(other_queue);
  gate.open();
  finish(queue);
  EXPECT_EQ(download<int>(number).at(0), 12);
}

TEST_P(ScratchPools, PassAnIdleBufferToAnotherQueueAfterTheFirstFew) {
  const std::array keepers{new_queue(), new_queue(), new_queue(), new_queue()};
  std::set<cl_mem> kept;
  for (const cl::CommandQueue& keeper : keepers) {
    kept.insert(borrow(keeper, {}, 0)());
    finish(keeper);
  }
  EXPECT_EQ(kept.size(), keepers.size());
  const cl::Buffer first = borrow(queue, {}, 1);
  finish(queue);
  EXPECT_EQ(borrow(other_queue, {}, 2)(), first());
  finish(other_queue);
}

TEST_P(ScratchPools, KeepABufferWhoseUseFailed) {
  const cl::Buffer first = borrow(queue, {}, 1);
  Chain chain(queue, {}, Events::last);
  EXPECT_THROW(pool.lend(chain, [](const runtime::Buffer&) { throw std::runtime_error("half enqueued"); }),
               std::runtime_error);
  finish(queue);
  EXPECT_EQ(borrow(queue, {}, 2)(), first());
  finish(queue);
}

const auto orders = testing::Values(0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const auto order_name = [](const auto& test) { return test.param == 0 ? "InOrder" : "OutOfOrder"; };
INSTANTIATE_TEST_SUITE_P(Runtime, Chains, orders, order_name);
INSTANTIATE_TEST_SUITE_P(Runtime, ScratchPools, orders, order_name);

}  // namespace
}  // namespace clfft::test
