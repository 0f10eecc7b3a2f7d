// What the C interface does for every operator.

#include <gmock/gmock.h>

#include <filesystem>

#include "api/operator_plan.hpp"
#include "ops/harness.hpp"
#include "runtime/gate.hpp"
#include "runtime/opencl/chain.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"
#include "support/temporary_folder.hpp"

namespace clfft::test {
namespace {

using runtime::Need;
using testing::ElementsAre;

// An operator with no kernels, which tells what it was given.
struct Recorder : runtime::Operator {
  struct Record {
    Count first_step = 0, end_step = 0;
    double alpha = 0, beta = 0;
    std::vector<cl_mem> buffers;
    std::uint32_t second_scratch_word = 0;
    std::size_t userdata = 0;
  };

  struct Baked : runtime::Baked {
    explicit Baked(const Recorder& recorder) : owner(recorder) {
      program.scratch_bytes = owner.scratch;
      program.pass_names = {"first", "second"};
      program.description = "records";
    }

    void enqueue(runtime::Executor& executor, const runtime::Operands& given) override {
      Record& seen = *owner.record;
      seen = {
          given.first_step,     given.end_step, given.alpha, given.beta, {}, executor.read_word(runtime::scratch + 4),
          given.settings.size()};
      for (const runtime::Buffer& buffer : given.buffers) seen.buffers.push_back(static_cast<cl_mem>(buffer.memory));
    }

    const Recorder& owner;
  };

  [[nodiscard]] const char* name() const override { return "recorder"; }
  [[nodiscard]] std::vector<Need> needs() const override { return list; }
  [[nodiscard]] bool needs_double() const override { return true; }
  [[nodiscard]] Count step_count() const override { return 5; }
  [[nodiscard]] std::unique_ptr<runtime::Baked> bake(const runtime::Target& /*target*/) const override {
    return std::make_unique<Baked>(*this);
  }

  std::vector<Need> list{{"the source", 4, 8, Need::Use::pre_callback}, {"the extra", 2, 4, Need::Use::optional}};
  Count scratch = 48;
  std::shared_ptr<Record> record = std::make_shared<Record>();
};

clfftStatus create_recorder(clfftPlanHandle* plan, cl_context context, const Recorder* recorder) {
  return api::create_operator_plan(plan, context, [&](const auto&) { return std::make_shared<Recorder>(*recorder); });
}

clfftStatus set_callback(clfftPlanHandle plan, clfftCallbackType type) {
  return clfftSetPlanCallback(plan, "f", "", 0, type, nullptr, 0);
}

std::string pass_name(clfftPlanHandle plan, cl_uint pass) {
  std::array<char, 64> text{};
  require(clfftGetPlanPassName(plan, pass, text.size(), text.data(), nullptr));
  return text.data();
}

class OperatorPlan : public testing::Test {
 protected:
  void SetUp() override { static_cast<void>(skipped_for_want_of_double()); }

  Recorder recorder;
  OwnedPlan plan{create_recorder, recorder};
  cl::Buffer buffer = zeros(64);
  std::vector<clfftBuffer> source{{buffer(), 0}};
};

TEST_F(OperatorPlan, TellsItsFactsOnceBaked) {
  cl_ulong steps = 0;
  EXPECT_TRUE(refused(clfftGetPlanStepCount(plan, &steps), CLFFT_INVALID_OPERATION, {"not baked"}));
  EXPECT_EQ(scratch_bytes(plan), 48U);
  EXPECT_EQ(description(plan), "records");
  EXPECT_EQ(pass_count(plan), 2U);
  EXPECT_EQ(pass_name(plan, 1), "second");
  EXPECT_TRUE(refused(clfftGetPlanPassName(plan, 2, 0, nullptr, nullptr), CLFFT_INVALID_ARG_INDEX));
  require(clfftGetPlanStepCount(plan, &steps));
  EXPECT_EQ(steps, 5U);
  cl_context context = nullptr;
  require(clfftGetPlanContext(plan, &context));
  EXPECT_EQ(context, machine().context());
}

TEST_F(OperatorPlan, SharesSomeCallsWithAnFftAndRefusesTheRest) {
  const TestPlan fft(one_pass());
  require(bake(fft));
  cl_ulong steps = 0;
  require(clfftGetPlanStepCount(fft, &steps));
  EXPECT_EQ(steps, 1U);
  EXPECT_EQ(pass_name(fft, 0), "pass 1");
  EXPECT_TRUE(refused(run_operator(fft, source), CLFFT_INVALID_PLAN, {"another kind"}));
  EXPECT_TRUE(refused(enqueue(plan, buffer), CLFFT_INVALID_PLAN, {"another kind"}));
  EXPECT_TRUE(refused(clfftSetPlanBatchSize(plan, 2), CLFFT_INVALID_PLAN, {"another kind"}));
}

TEST_F(OperatorPlan, PassesOnItsArguments) {
  clfftArguments arguments = arguments_for(source);
  const auto run = [&](cl_ulong first, cl_ulong count) {
    arguments.firstStep = first;
    arguments.stepCount = count;
    return clfftEnqueueOperator(plan, machine().queue(), &arguments, 0, nullptr, nullptr);
  };
  arguments.alpha = 2;
  arguments.beta = 3;
  arguments.scratch = {buffer(), 16};
  machine().queue.enqueueFillBuffer(buffer, 77, 20, 4);
  const Recorder::Record& seen = *recorder.record;
  require(run(1, 2));
  EXPECT_THAT(seen, testing::FieldsAre(1, 3, 2, 3, ElementsAre(buffer(), nullptr), 77, 0));
  require(run(4, 0));
  EXPECT_EQ(seen.end_step, 5);
  EXPECT_TRUE(refused(run(5, 0), CLFFT_INVALID_ARG_VALUE, {"first step"}));
  EXPECT_TRUE(refused(run(4, ~cl_ulong{}), CLFFT_INVALID_ARG_VALUE, {"1 remain"}));
}

TEST_F(OperatorPlan, RefusesBadBuffersBeforeBaking) {
  const cl::Buffer foreign(cl::Context(machine().device), CL_MEM_READ_WRITE, 64);
  EXPECT_TRUE(refused(run_operator(plan, {}), CLFFT_INVALID_ARG_VALUE, {"the source is missing"}));
  EXPECT_TRUE(refused(run_operator(plan, {source[0], {}, {}}), CLFFT_INVALID_ARG_VALUE, {"takes 2"}));
  EXPECT_TRUE(refused(run_operator(plan, {{nullptr, 0}}), CLFFT_INVALID_MEM_OBJECT, {"the source"}));
  EXPECT_TRUE(refused(run_operator(plan, {{buffer(), 4}}), CLFFT_INVALID_ARG_VALUE, {"multiple of 8"}));
  EXPECT_TRUE(refused(run_operator(plan, {{buffer(), 40}}), CLFFT_INVALID_BUFFER_SIZE, {"the source"}));
  EXPECT_TRUE(refused(run_operator(plan, {source[0], {buffer(), 60}}), CLFFT_INVALID_BUFFER_SIZE, {"the extra"}));
  EXPECT_TRUE(refused(run_operator(plan, {{foreign(), 0}}), CLFFT_INVALID_CONTEXT, {"the source"}));
  EXPECT_TRUE(
      refused(clfftEnqueueOperator(plan, machine().queue(), nullptr, 0, nullptr, nullptr), CLFFT_INVALID_HOST_PTR));
  EXPECT_FALSE(is_baked(plan));
  EXPECT_TRUE(refused(run_operator(plan, source, {buffer(), 32}), CLFFT_INVALID_BUFFER_SIZE, {"scratch"}));
}

TEST_F(OperatorPlan, ACallbackUnbakesItAndTakesOverItsBuffer) {
  require(bake(plan));
  EXPECT_TRUE(refused(set_callback(plan, POSTCALLBACK), CLFFT_NOTIMPLEMENTED, {"recorder takes no post-callback"}));
  EXPECT_TRUE(is_baked(plan));
  require(set_callback(plan, PRECALLBACK));
  EXPECT_FALSE(is_baked(plan));
  EXPECT_EQ(run_operator(plan, {{nullptr, 0}}), CLFFT_SUCCESS);
  EXPECT_EQ(recorder.record->userdata, 1U);
}

TEST_F(OperatorPlan, ABufferThatIsReadAndWrittenIsCheckedUnlessBothHaveCallbacks) {
  recorder.list[0].use = Need::Use::both_callbacks;
  const OwnedPlan in_place(create_recorder, recorder);
  require(set_callback(in_place, PRECALLBACK));
  EXPECT_TRUE(refused(run_operator(in_place, {{buffer(), 56}}), CLFFT_INVALID_BUFFER_SIZE));
  require(set_callback(in_place, POSTCALLBACK));
  EXPECT_EQ(run_operator(in_place, {{buffer(), 56}}), CLFFT_SUCCESS);
}

TEST_F(OperatorPlan, RefusesAtTheBakeWhatTheDeviceOrTheCallbackCannotHold) {
  EXPECT_TRUE(refused(bake(OwnedPlan(create_recorder, recorder, Pose::no_double)), CLFFT_DEVICE_NO_DOUBLE));

  recorder.list[0].elements = (Count{1} << 32) + 1;
  const OwnedPlan wide(create_recorder, recorder);
  require(set_callback(wide, PRECALLBACK));
  EXPECT_TRUE(refused(bake(wide), CLFFT_INVALID_ARG_VALUE, {"the source", "wideOffsets"}));
  const clfftCallback callback{sizeof callback, PRECALLBACK, "f", "", 0, 0, nullptr, CL_TRUE};
  require(clfftSetPlanCallbackEx(wide, &callback));
  EXPECT_EQ(bake(wide), CLFFT_SUCCESS);

  recorder.scratch = Count{1} << 50;
  EXPECT_TRUE(refused(bake(OwnedPlan(create_recorder, recorder)), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, {"scratch"}));
}

TEST_F(OperatorPlan, ACopyKeepsItsCallbacksOnlyInTheSameContext) {
  require(set_callback(plan, PRECALLBACK));
  require(bake(plan));
  const cl::Context other(machine().device);
  const cl::CommandQueue queue(other, machine().device);
  clfftPlanHandle near = 0;
  clfftPlanHandle far = 0;
  require(clfftCopyPlan(&near, machine().context(), plan));
  require(clfftCopyPlan(&far, other(), plan));
  EXPECT_FALSE(is_baked(near));

  const std::vector<clfftBuffer> none(1);
  const clfftArguments arguments = arguments_for(none);
  EXPECT_EQ(run_operator(near, none), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(run_operator(far, none), CLFFT_INVALID_CONTEXT, {"queue"}));
  EXPECT_TRUE(refused(clfftEnqueueOperator(far, queue(), &arguments, 0, nullptr, nullptr), CLFFT_INVALID_MEM_OBJECT));
  for (clfftPlanHandle* copy : {&near, &far}) require(clfftDestroyPlan(copy));
}

// Three steps of a box that covers a wrapped image exactly: several kernels, several launches of each, and scratch.
class WholeImageSums : public testing::Test {
 protected:
  static constexpr Count side = 11, pixels = side * side;

  static clfftStencil descriptor() {
    auto stencil = sized<clfftStencil>();
    stencil.kind = CLFFT_BOX_SUM;
    stencil.edge = CLFFT_EDGE_WRAP;
    stencil.rows = stencil.columns = side;
    stencil.radiusY = stencil.radiusX = side / 2;
    stencil.steps = 3;
    return stencil;
  }

  OwnedPlan plan{clfftCreateStencilPlan, descriptor()};
  cl::Buffer in = upload(std::vector<float>(pixels, 1)), out = upload(std::vector<float>(pixels));
  std::vector<clfftBuffer> buffers{{in(), 0}, {out(), 0}};
  clfftArguments arguments = arguments_for(buffers);
  std::vector<float> expected = std::vector<float>(pixels, pixels* pixels* pixels);
};

TEST_F(WholeImageSums, WaitForTheirListAndEndWithTheirEvent) {
  const cl::CommandQueue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Gate gate;
  cl::Event done;
  require(clfftEnqueueOperator(plan, queue(), &arguments, 1, gate.wait_list().data(), &done()));
  queue.flush();
  EXPECT_FALSE(runtime::finished(done));
  gate.open();
  done.wait();
  EXPECT_EQ(download<float>(out), expected);
}

TEST_F(WholeImageSums, AllocateTheirScratchOnce) {
  require(run_operator(plan, buffers));
  const Usage before = usage();
  require(run_operator(plan, buffers));
  EXPECT_EQ(usage().buffer_bytes, before.buffer_bytes);
  EXPECT_EQ(download<float>(out), expected);
}

TEST_F(WholeImageSums, AreProfiledByKernel) {
  std::array<double, 3> seconds{0, 0, -1};
  EXPECT_TRUE(refused(clfftProfileOperator(plan, machine().queue(), &arguments, 1, seconds.data()),
                      CLFFT_INVALID_ARG_VALUE, {"2 passes"}));
  require(clfftProfileOperator(plan, machine().queue(), &arguments, 3, seconds.data()));
  EXPECT_THAT(seconds, ElementsAre(testing::Gt(0), testing::Gt(0), -1));
  EXPECT_EQ(download<float>(out), expected);
}

TEST_F(WholeImageSums, DumpTheirSourceOnRequest) {
  const TemporaryFolder folder;
  runtime::forget_programs();
  clfftSetupData data{2, 12, 2, CLFFT_DUMP_PROGRAMS};
  require(clfftSetup(&data));
  EXPECT_EQ(bake(plan), CLFFT_SUCCESS);
  data.debugFlags = 0;
  require(clfftSetup(&data));
  require(clfftTeardown());
  require(clfftTeardown());
  EXPECT_TRUE(std::filesystem::exists("clfft.kernel.stencil" + std::to_string(clfftPlanHandle{plan}) + ".cl"));
}

}  // namespace
}  // namespace clfft::test
