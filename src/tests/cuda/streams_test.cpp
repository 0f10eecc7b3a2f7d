// What only the CUDA executor does. All else is tested by running the other tests with CLFFT_TEST_CUDA=1.
#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <functional>
#include <thread>

#include "runtime/cuda/context.hpp"
#include "runtime/cuda/handles.hpp"
#include "runtime/opencl/program_cache.hpp"
#include "runtime/temporary_store.hpp"
#include "support/checker.hpp"
#include "support/on_cuda.hpp"
#include "support/recipes.hpp"
#include "support/sample_plans.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

using runtime::cuda::CudaContext;
using runtime::cuda::driver;
using runtime::cuda::Function;

template <class T>
T* pointer_of(const cl::Buffer& array) {
  return reinterpret_cast<T*>(runtime::cuda_pointer(array()));
}

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    if (!on_cuda()) GTEST_SKIP() << "it needs an NVIDIA GPU and CLFFT_TEST_CUDA=1";
  }

  // Captures what `enqueue` puts on the machine's stream, in the strictest mode, and gives a function that replays it.
  static std::function<void()> captured(const std::function<void()>& enqueue) {
    const CudaContext context(0, nullptr);
    const CudaContext::Current current(context);
    void *const stream = stream_of(machine().queue()), *graph = nullptr, *ready = nullptr;
    Function<void*, int>("cuStreamBeginCapture_v2")(stream, 0);
    enqueue();
    Function<void*, void**>("cuStreamEndCapture")(stream, &graph);
    Function<void**, void*, std::uint64_t>("cuGraphInstantiateWithFlags")(&ready, graph, 0);
    return [=] {
      const CudaContext again(0, nullptr);
      const CudaContext::Current guard(again);
      Function<void*, void*>("cuGraphLaunch")(ready, stream);
    };
  }

  static std::vector<float> ramp(std::size_t count, float step) {
    std::vector<float> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = step * static_cast<float>(i % 17);
    return values;
  }

  static constexpr std::size_t long_length = 1 << 18;  // takes two passes, and scratch in place
};

TEST_F(Cuda, RefusesWhatIsNotItsOwnAndRunsNothing) {
  const TestPlan plan{8};
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  std::vector<float> host = ramp(16, 1);
  const cl::Buffer out = upload(host);
  const auto run = [&](const void* input) {
    return clfftCudaEnqueueTransform(plan, CLFFT_FORWARD, nullptr, input, pointer_of<float>(out));
  };
  EXPECT_TRUE(refused(run(host.data()), CLFFT_INVALID_MEM_OBJECT, {"the input buffer", "host memory"}));
  const cl::Buffer in = upload(host);
  EXPECT_TRUE(refused(run(pointer_of<float>(in) + 1), CLFFT_INVALID_ARG_VALUE, {"multiple of 8"}));
  EXPECT_TRUE(refused(run(pointer_of<float>(in) + 2), CLFFT_INVALID_BUFFER_SIZE));

  const cl::Context opencl(machine().device);
  EXPECT_TRUE(refused(bake(plan, cl::CommandQueue(opencl, machine().device)), CLFFT_INVALID_COMMAND_QUEUE, {"CUDA"}));
  const cl::Buffer foreign(opencl, CL_MEM_READ_WRITE, 64);
  const clfftOperands mixed{sizeof mixed, CLFFT_FORWARD, {{foreign(), 0}, {}}, {{out(), 0}, {}}, {}, 0, {}};
  EXPECT_TRUE(refused(clfftEnqueueOperands(plan, machine().queue(), &mixed, 0, nullptr, nullptr),
                      CLFFT_INVALID_MEM_OBJECT, {"OpenCL buffer"}));
  const clfftOperands operands{sizeof operands, CLFFT_FORWARD, {{in(), 0}, {}}, {{out(), 0}, {}}, {}, 0, {}};
  cl_event done = nullptr;
  EXPECT_TRUE(
      refused(clfftEnqueueOperands(plan, machine().queue(), &operands, 0, nullptr, &done), CLFFT_INVALID_EVENT));
  EXPECT_FALSE(is_baked(plan));
  EXPECT_EQ(download<float>(out), host);

  cl_context none = nullptr;
  EXPECT_TRUE(refused(clfftCudaGetContext(99, &none), CLFFT_DEVICE_NOT_FOUND, {"device 99"}));
}

TEST_F(Cuda, TakesAnyPointerAlignedToItsElement) {
  constexpr cl_ulong length = 64;
  const Fft plan = Fft::real_forward(machine().context(), {length});
  const cl::Buffer in = upload(std::vector<float>(length + 3, 1)), out = upload(std::vector<float>(length + 8));
  for (int shift = 0; shift < 4; ++shift) {
    plan.forward(machine().queue(), cuda::memory(pointer_of<float>(in) + shift),
                 cuda::memory(pointer_of<cl_float2>(out) + shift));
    EXPECT_EQ(download<float>(out).at(2 * static_cast<std::size_t>(shift)), length) << shift;
  }
}

TEST_F(Cuda, ReadsAnOperatorsStructureOnTheDevice) {
  const cl::Buffer offsets = upload(std::vector<cl_ulong>{0, 2, 3}), indices = upload(std::vector<cl_uint>{0, 1, 1});
  const clfftSpmv descriptor{sizeof descriptor,           CLFFT_SINGLE, 2, 2, pointer_of<cl_ulong>(offsets),
                             pointer_of<cl_uint>(indices)};
  const cl::Buffer values = upload(std::vector{1.F, 2.F, 3.F}), x = upload(std::vector{10.F, 100.F}),
                   y = upload(ramp(2, 1));
  Spmv(machine().context(), descriptor).enqueue(machine().queue(), {{values(), x(), y()}});
  EXPECT_THAT(download<float>(y), testing::ElementsAre(210, 300));
}

TEST_F(Cuda, ServesSeveralStreamsAndThreadsAndLeavesTheirContextsAlone) {
  const Fft plan(machine().context(), {long_length});
  const auto round_trips = [&](float step) {
    const cl::CommandQueue queue = new_queue();
    const std::vector<float> given = ramp(2 * long_length, step);
    const cl::Buffer data = upload(given);
    for (int round = 0; round < 20; ++round) {
      plan.forward(queue(), data());
      plan.backward(queue(), data());
    }
    void* current = &step;
    driver().current_context(&current);
    EXPECT_EQ(current, nullptr);
    queue.finish();
    EXPECT_THAT(download<float>(data), testing::Pointwise(testing::FloatNear(1e-3F * step), given));
  };
  const std::array threads{std::jthread(round_trips, 1), std::jthread(round_trips, 2), std::jthread(round_trips, 3)};
}

TEST_F(Cuda, AGraphOfAForwardAndABackwardTransformReplays) {
  Fft plan(machine().context(), {long_length});  // it is baked, and takes its scratch, during the capture
  plan.set_scale(CLFFT_BACKWARD, 2.0 / long_length);
  const cl::Buffer data = upload(ramp(2 * long_length, 1));
  const auto replay = captured([&] {
    plan.forward(machine().queue(), data());
    plan.backward(machine().queue(), data());
  });
  ASSERT_GT(plan.scratch_bytes(), 0U);
  EXPECT_EQ(download<float>(data), ramp(2 * long_length, 1));
  for (int round = 0; round < 3; ++round) replay();
  EXPECT_THAT(download<float>(data), testing::Pointwise(testing::FloatNear(1e-3F), ramp(2 * long_length, 8)));
}

// Joined passes find their counters as the last replay has left them.
TEST_F(Cuda, AGraphOfJoinedPassesReplaysBesideOtherWork) {
  const Problem problem = c2c({40000}).times({60});
  for (const Problem& form : {problem, problem.on_one_buffer().with_scratch()}) {
    const TestPlan plan(form);
    choose_recipe(plan, info_of(Pose::real), [](fft::Recipe& recipe) { return recipe.lag > 0; });
    Trial trial(form);
    const clfftOperands operands = trial.operands(plan);
    const auto replay =
        captured([&] { require(clfftEnqueueOperands(plan, machine().queue(), &operands, 0, nullptr, nullptr)); });
    const cl::CommandQueue other = new_queue();
    Trial rival(problem);
    for (int round = 0; round < (form.brings_scratch ? 1 : 100); ++round) {
      rival.enqueue(plan, other);
      replay();
    }
    other.finish();
    EXPECT_TRUE(is_right(trial));
    EXPECT_TRUE(is_right(rival));
  }
}

// The direct run comes before the graph's, so it must not count on what the graph was to prepare.
TEST_F(Cuda, EveryPlanThatDoesNotWaitCanBeCaptured) {
  for (const SamplePlan& sample : sample_plans()) {
    SCOPED_TRACE(sample.name);
    clfftPlanHandle plan = 0;
    require(sample.create(&plan));
    require(sample.set_up(plan));
    const std::vector<cl::Buffer> in_graph = sample.uploaded(), direct = sample.uploaded();
    clfftStatus status = CLFFT_SUCCESS;
    const auto replay = captured([&] { status = sample.enqueue(plan, in_graph); });
    if (sample.name.starts_with("bfs")) {
      EXPECT_TRUE(refused(status, CLFFT_INVALID_OPERATION, {"waits", "graph"}));
    } else {
      require(status);
      require(sample.enqueue(plan, direct));
      EXPECT_TRUE(agree(sample.downloaded(direct), sample.outcome()));
      replay();
      EXPECT_TRUE(agree(sample.downloaded(in_graph), sample.downloaded(direct)));
    }
    require(clfftDestroyPlan(&plan));
  }
}

TEST_F(Cuda, APlanMayBeDestroyedWhileItRuns) {
  const std::vector<float> given = ramp(2 * long_length * 64, 1);
  const cl::Buffer data = upload(given);
  {
    Fft plan(machine().context(), {long_length});
    plan.set_batch(64);
    for (int round = 0; round < 20; ++round) {
      plan.forward(machine().queue(), data());
      plan.backward(machine().queue(), data());
    }
  }
  const std::vector<float> result = download<float>(data);
  EXPECT_TRUE(std::ranges::equal(result, given, [](float a, float b) { return std::abs(a - b) < 1e-3F; }));
}

TEST_F(Cuda, HoldsOneOpenClContextAndNoneForWhatIsStored) {
  const TemporaryStore store;
  const auto makes_a_context = [](Count length) {
    const int before = usage().contexts;
    EXPECT_TRUE(is_solved(c2c({length})));
    return usage().contexts - before;
  };
  static_cast<void>(makes_a_context(2));  // the device is probed
  cuda::release_compiler();
  runtime::forget_programs();
  EXPECT_EQ(makes_a_context(33), 1);
  EXPECT_EQ(makes_a_context(34), 0);
  cuda::release_compiler();
  runtime::forget_programs();
  EXPECT_EQ(makes_a_context(33), 0);
}

TEST_F(Cuda, MeasuresAndProfiles) {
  const Problem problem = c2c({1 << 16}).measured();
  const TestPlan plan(problem);
  EXPECT_TRUE(solves(plan, problem));
  const cl::Buffer data = upload(ramp(2 * long_length, 1));
  EXPECT_THAT(Fft(machine().context(), {long_length}).profile(machine().queue(), {data()}),
              testing::ElementsAre(testing::Gt(0), testing::Gt(0)));
}

TEST_F(Cuda, AJobQueueRefusesItsPlans) {
  const Fft plan(machine().context(), {8});
  std::vector<float> signal(16);
  const JobQueue jobs({machine().device()});
  EXPECT_THAT([&] { jobs.submit(Job(plan).in_out(signal)); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("CUDA")));
}

}  // namespace
}  // namespace clfft::test
