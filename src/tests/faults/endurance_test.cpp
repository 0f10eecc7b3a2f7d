// Many threads, many plans and many processes.

#include <gmock/gmock.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include "runtime/store.hpp"
#include "runtime/temporary_store.hpp"
#include "support/plan.hpp"
#include "support/sample_plans.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

std::vector<SamplePlan> small_sample_plans() {
  std::vector<SamplePlan> all = sample_plans();
  std::erase_if(all, [](const SamplePlan& one) {
    return !one.name.starts_with("filter") && !one.name.starts_with("callback") && !one.name.starts_with("stencil") &&
           !one.name.starts_with("spmv");
  });
  return all;
}

std::vector<Arrays> outcomes_of(const std::vector<SamplePlan>& kinds) {
  std::vector<Arrays> outcomes(kinds.size());
  std::ranges::transform(kinds, outcomes.begin(), [](const SamplePlan& kind) { return kind.outcome(); });
  return outcomes;
}

TEST(Threads, EightSetUpRunPlansAndTearDown) {
  const std::vector<SamplePlan> kinds = small_sample_plans();
  const std::vector<Arrays> expected = outcomes_of(kinds);
  require(clfftTeardown());
  const std::int64_t references = usage().references;
  std::vector<std::jthread> threads(8);
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    threads[thread] = std::jthread([&, thread] {
      for (std::size_t round = 0; round < 20; ++round) {
        const std::size_t kind = (thread + round) % kinds.size();
        require(clfftSetup(nullptr));
        EXPECT_TRUE(agree(kinds[kind].outcome(), expected[kind])) << kinds[kind];
        require(clfftTeardown());
      }
    });
  }
  threads.clear();
  EXPECT_EQ(usage().references, references);
}

TEST(Threads, APlanThatIsTornDownUnderThemIsOnlyStale) {
  const SamplePlan kind = sample_plan("spmv_30");
  const Arrays expected = kind.outcome();
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 5; ++round) {
        const std::vector<cl::Buffer> buffers = kind.uploaded();
        clfftPlanHandle plan = 0;
        require(kind.create(&plan));
        if (const clfftStatus status = kind.enqueue(plan, buffers); status == CLFFT_SUCCESS)
          EXPECT_TRUE(agree(kind.downloaded(buffers), expected));
        else
          EXPECT_TRUE(refused(status, CLFFT_INVALID_PLAN, {"destroyed"}));
        require(clfftTeardown());
      }
    });
  }
}

TEST(Lifetimes, TenThousandLeaveMemoryFlat) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "mallinfo2 does not see the sanitizer's heap, whose own leak check takes the place of this";
#endif
  const std::vector<SamplePlan> kinds = small_sample_plans();
  const std::vector<Arrays> expected = outcomes_of(kinds);
  const auto live = [&](std::size_t lifetimes) {
    for (std::size_t i = 0; i < lifetimes; ++i)
      ASSERT_TRUE(agree(kinds[i % kinds.size()].outcome(), expected[i % kinds.size()]));
  };
  const auto heap_bytes = [] {
    // rusticl's own thread frees the last run's megabyte some time after the run has ended.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  live(200);
  const std::int64_t references = usage().references;
  const std::size_t bytes = heap_bytes();
  constexpr std::size_t lifetimes = 10000, least_allocation = 32;
  live(lifetimes);
  EXPECT_EQ(usage().references, references);
  EXPECT_LT(heap_bytes(), bytes + lifetimes * least_allocation / 2);
}

// A value is one byte many times over, so a mixture of two, or part of one, shows.
constexpr std::size_t entry_bytes = std::size_t{1} << 20U;

[[noreturn]] void write_for_ever(char first) {
  for (char byte = first;; ++byte) runtime::store::keep("shelf", "key", std::string(entry_bytes, byte));
}

TEST(Processes, ThatAreKilledWhileWritingLeaveTheStoreWhole) {
  const TemporaryStore store;
  runtime::store::keep("shelf", "key", std::string(entry_bytes, 0));
  std::mt19937 engine(1);
  for (int round = 0; round < 20; ++round) {
    std::array<pid_t, 3> writers{};
    for (pid_t& writer : writers) {
      writer = fork();
      ASSERT_GE(writer, 0);
      if (writer == 0) write_for_ever(static_cast<char>(engine()));
    }
    for (const pid_t writer : writers) {
      std::this_thread::sleep_for(std::chrono::microseconds(engine() % 5000));
      kill(writer, SIGKILL);
      waitpid(writer, nullptr, 0);
      const std::string value = runtime::store::find("shelf", "key").value_or("lost");
      EXPECT_TRUE(value == std::string(entry_bytes, value[0])) << "in round " << round;
    }
  }
}

}  // namespace
}  // namespace clfft::test
