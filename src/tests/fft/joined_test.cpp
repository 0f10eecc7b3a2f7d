// Passes that share one launch, in which work-groups wait for each other.
#include <gmock/gmock.h>

#include <deque>
#include <thread>

#include "api/testing.hpp"
#include "support/checker.hpp"
#include "support/full.hpp"
#include "support/random_problem.hpp"
#include "support/recipes.hpp"

namespace clfft::test {
namespace {

// Its tiles are so small that a thousand points take two passes. PoCL's threads stand in for a GPU's compute units.
runtime::DeviceInfo joining_gpu() {
  runtime::DeviceInfo info = info_of(Pose::cramped_gpu);
  const runtime::DeviceInfo real = info_of(Pose::real);
  info.local_bytes = 4096;
  info.has_ptx = real.has_ptx;
  info.groups_can_wait = real.groups_can_wait || real.driver == runtime::Driver::pocl;
  return info;
}

void join(const TestPlan& plan, Count lag) {
  api::assume_device(plan, joining_gpu());
  choose_recipe(plan, joining_gpu(), [&](fft::Recipe& recipe) { return std::exchange(recipe.lag, lag) > 0; });
}

template <class Base>
class OnJoiningGpu : public Base {
 protected:
  void SetUp() override {
    Base::SetUp();
    if (!joining_gpu().groups_can_wait) GTEST_SKIP() << "this device's work-groups cannot wait for each other";
  }
};

class JoinedForm : public OnJoiningGpu<testing::TestWithParam<std::tuple<Problem, Count>>> {};

TEST_P(JoinedForm, IsOnePassAndRight) {
  const auto& [problem, lag] = GetParam();
  const TestPlan plan(problem);
  join(plan, lag);
  EXPECT_TRUE(solves(plan, problem, plan.callbacks()));
  EXPECT_EQ(pass_count(plan), 1U);
}

// With more items than slots of scratch, with fewer than the lag, and with two passes or three.
INSTANTIATE_TEST_SUITE_P(
    Forms, JoinedForm,
    testing::Values(std::tuple{c2c({1000}).times({23}).with_spare_items(2), 3},
                    std::tuple{c2c({1000}).times({23}).on_one_buffer().with_scratch(), 3},
                    std::tuple{c2c({1000}).times({9}).strided({1, 1000}, {1, 1500}).on_one_buffer(), 3},
                    std::tuple{c2c({1000}).times({9}).strided({1, 1500}, {1, 1000}).on_one_buffer(), 3},
                    std::tuple{c2c({40, 30}).times({1}).in_place().planar().f64(), 4},
                    std::tuple{c2c({900}).times({9}).counted().offset(3, 5), 1},
                    std::tuple{c2r({36, 50}).times({2, 7}).half(Sides::output), 2},
                    std::tuple{c2c({1019}).times({17}), 2}, std::tuple{r2c({1021}).times({1}), 2},
                    std::tuple{complex_filter({800}, {30}, CLFFT_CIRCULAR).times({3}), 5}));

class JoinedAtRandom : public OnJoiningGpu<FullTest<std::uint64_t>> {};

TEST_P(JoinedAtRandom, IsRight) {
  const Problem problem = random_problem(9000 + GetParam());
  const TestPlan plan(problem);
  api::assume_device(plan, joining_gpu());
  EXPECT_TRUE(solves(plan, problem, plan.callbacks()));
}

INSTANTIATE_TEST_SUITE_P(Full, JoinedAtRandom, testing::Range<std::uint64_t>(0, 300));

// Each run has other data, so that a stale read of the last run's intermediate would show.
bool right_on_two_queues(int rounds) {
  const Problem problem = c2c({1000}).times({info_of(Pose::real).is_cpu ? 23 : 1500}).in_place();
  const TestPlan plan(problem);
  join(plan, 3);
  const std::array queues{new_queue(), new_queue()};
  bool right = true;
  for (int round = 0; round < rounds; ++round) {
    std::deque<Trial> trials;
    for (int i = 0; i < 4; ++i) trials.emplace_back(problem);
    for (std::size_t i = 0; i < trials.size(); ++i) trials[i].enqueue(plan, queues.at(i % 2));
    for (const cl::CommandQueue& queue : queues) queue.finish();
    for (Trial& trial : trials) right = right && is_right(trial);
  }
  return right;
}

class JoinedUnderContention : public OnJoiningGpu<testing::Test> {};

// two_processes.py also runs this twice at once.
TEST_F(JoinedUnderContention, FromOtherQueues) {
  const Problem problem = c2c({1000}).times({info_of(Pose::real).is_cpu ? 23 : 20000});
  const TestPlan plan(problem);
  join(plan, 3);
  Trial trial(problem);
  require(bake(plan));
  {
    const std::jthread load([&, queue = new_queue()](const std::stop_token& stop) {
      do {  // NOLINT(cppcoreguidelines-avoid-do-while)
        trial.enqueue(plan, queue);
        queue.finish();
      } while (!stop.stop_requested());
    });
    EXPECT_TRUE(right_on_two_queues(3));
  }
  EXPECT_TRUE(is_right(trial));
}

}  // namespace
}  // namespace clfft::test
