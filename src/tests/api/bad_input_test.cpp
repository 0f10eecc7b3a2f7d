// Bad input to creation, bakes and transforms gets a status and a message, and changes nothing.

#include <thread>

#include "support/checker.hpp"
#include "support/samples.hpp"

namespace clfft::test {
namespace {

TEST(BadInput, Creation) {
  clfftPlanHandle plan = 0;
  cl_context context = machine().context();
  const std::array<std::size_t, 4> lengths{4, 0, 4, 4};
  const auto* const sizes = lengths.data();
  EXPECT_TRUE(refused(clfftCreateDefaultPlan(&plan, context, CLFFT_2D, sizes), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR));
  EXPECT_TRUE(refused(clfftCreateDefaultPlan(nullptr, context, CLFFT_1D, sizes), CLFFT_INVALID_HOST_PTR));
  EXPECT_TRUE(refused(clfftCreateDefaultPlan(&plan, context, ENDDIMENSION, sizes), CLFFT_NOTIMPLEMENTED));
  EXPECT_TRUE(refused(clfftCreateDefaultPlan(&plan, nullptr, CLFFT_1D, sizes), CLFFT_INVALID_CONTEXT));
  EXPECT_TRUE(refused(clfftCopyPlan(&plan, context, 0), CLFFT_INVALID_PLAN));
  EXPECT_EQ(plan, 0U);
}

TEST(BadInput, NullResultPointers) {
  const TestPlan plan({64});
  require(bake(plan));
  cl_uint number = 0;
  std::size_t size = 0;
  clfftLayout layout{};
  const std::array statuses{
      clfftInitSetupData(nullptr),
      clfftGetVersion(&number, nullptr, &number),
      clfftDestroyPlan(nullptr),
      clfftCopyPlan(nullptr, machine().context(), plan),
      clfftGetPlanContext(plan, nullptr),
      clfftGetPlanPrecision(plan, nullptr),
      clfftGetPlanScale(plan, CLFFT_FORWARD, nullptr),
      clfftGetPlanBatchSize(plan, nullptr),
      clfftGetPlanDim(plan, nullptr, &number),
      clfftGetPlanLength(plan, CLFFT_1D, nullptr),
      clfftGetPlanInStride(plan, CLFFT_1D, nullptr),
      clfftGetPlanOutStride(plan, CLFFT_1D, nullptr),
      clfftGetPlanDistance(plan, &size, nullptr),
      clfftGetLayout(plan, &layout, nullptr),
      clfftGetResultLocation(plan, nullptr),
      clfftGetPlanTransposeResult(plan, nullptr),
      clfftGetTmpBufSize(plan, nullptr),
      clfftGetPlanPassCount(plan, nullptr),
      clfftGetPlanScaleDouble(plan, CLFFT_FORWARD, nullptr),
  };
  for (std::size_t i = 0; i < statuses.size(); ++i) EXPECT_EQ(statuses.at(i), CLFFT_INVALID_HOST_PTR) << "call " << i;
  EXPECT_EQ(number + size + layout, 0U);
}

TEST(BadInput, QueuesAndNotifications) {
  const TestPlan plan({64});
  std::array queues{machine().queue(), machine().queue()};
  const cl::Buffer buffer = zeros(512);
  cl_mem data = buffer();
  const auto transform = [&](clfftPlanHandle handle, cl_uint count, cl_command_queue* list) {
    return clfftEnqueueTransform(handle, CLFFT_FORWARD, count, list, 0, nullptr, nullptr, &data, nullptr, nullptr);
  };
  EXPECT_TRUE(refused(clfftBakePlan(0, 2, queues.data(), nullptr, nullptr), CLFFT_NOTIMPLEMENTED));
  EXPECT_TRUE(refused(transform(0, 2, queues.data()), CLFFT_NOTIMPLEMENTED));
  EXPECT_TRUE(refused(clfftBakePlan(plan, 1, nullptr, nullptr, nullptr), CLFFT_INVALID_COMMAND_QUEUE));
  EXPECT_TRUE(refused(transform(plan, 1, nullptr), CLFFT_INVALID_COMMAND_QUEUE));
  EXPECT_TRUE(refused(bake(plan, cl::CommandQueue()), CLFFT_INVALID_COMMAND_QUEUE));
  const auto notify = [](clfftPlanHandle, void*) { ADD_FAILURE() << "the library called back"; };
  EXPECT_TRUE(refused(clfftBakePlan(plan, 1, queues.data(), notify, nullptr), CLFFT_NOTIMPLEMENTED));
  EXPECT_TRUE(refused(clfftBakePlan(plan, 1, queues.data(), nullptr, &data), CLFFT_NOTIMPLEMENTED));
  EXPECT_FALSE(is_baked(plan));

  EXPECT_EQ(transform(plan, 0, queues.data()), CLFFT_SUCCESS) << "a count of 0 means 1";
  machine().queue.finish();
}

TEST(BadInput, PlansThatCannotBeInPlace) {
  for (const Problem& problem :
       {r2c({16}).planar(Sides::output), c2r({16}).planar(Sides::input), c2c({16}).planar(Sides::input),
        c2c({4, 4}).planar(Sides::output), c2c({16}).strided({1, 32}, {2, 32}), c2c({16}).strided({1, 16}, {1, 17})}) {
    EXPECT_TRUE(refused(bake(TestPlan(problem.in_place())), CLFFT_INVALID_PLAN)) << problem;
  }
}

TEST(BadInput, TransposedResultsWithoutALayout) {
  for (const Problem& problem : {c2c({16}), c2c({4, 4, 4}), r2c({8, 8}), c2c({8, 8}).strided({1, 9, 72})}) {
    const TestPlan plan(problem);
    require(clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
    EXPECT_TRUE(refused(bake(plan), CLFFT_TRANSPOSED_NOTIMPLEMENTED)) << problem;
  }
}

TEST(BadInput, DoublePrecisionOnADeviceWithoutIt) {
  EXPECT_TRUE(refused(bake(TestPlan(c2c({16}).f64().on(Pose::no_double))), CLFFT_DEVICE_NO_DOUBLE));
}

TEST(BadInput, SizesThatOverflow) {
  constexpr std::size_t huge = std::size_t{1} << 62;
  for (const std::size_t size : {huge, SIZE_MAX}) {
    std::size_t stride = size;
    const TestPlan long_strides({64});
    require(clfftSetPlanInStride(long_strides, CLFFT_1D, &stride));
    require(clfftSetPlanOutStride(long_strides, CLFFT_1D, &stride));
    EXPECT_TRUE(refused(bake(long_strides), CLFFT_INVALID_BUFFER_SIZE, {"too large"}));

    const TestPlan long_batch({64});
    require(clfftSetPlanBatchSize(long_batch, size));
    EXPECT_TRUE(refused(bake(long_batch), CLFFT_INVALID_BUFFER_SIZE, {"too large"}));

    // Creation may notice, or the bake.
    const std::array<std::size_t, 3> lengths{size, 4, 4};
    clfftPlanHandle long_axes = 0;
    if (clfftCreateDefaultPlan(&long_axes, machine().context(), CLFFT_3D, lengths.data()) != CLFFT_SUCCESS) continue;
    EXPECT_TRUE(refused(bake(long_axes), CLFFT_INVALID_BUFFER_SIZE, {"too large"}));
    require(clfftDestroyPlan(&long_axes));
  }
}

TEST(BadInput, ALengthBeyondAnyMemoryIsRefusedAtOnce) {
  const TestPlan plan({(std::size_t{1} << 50) - 27});  // a prime
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_BUFFER_SIZE, {"too large"}));
}

TEST(BadInput, MissingOrShortBuffersLeaveTheDataAlone) {
  const TestPlan plan(one_pass().times({2}));
  const std::vector<float> ones(256, 1);
  const cl::Buffer whole = upload(ones);
  const cl::Buffer short_of_one = zeros(1016);
  EXPECT_TRUE(refused(enqueue(plan, {}, whole), CLFFT_INVALID_MEM_OBJECT));
  EXPECT_TRUE(refused(enqueue(plan, whole, {}), CLFFT_INVALID_MEM_OBJECT));
  EXPECT_TRUE(refused(enqueue(plan, short_of_one, whole), CLFFT_INVALID_BUFFER_SIZE, {"input", "1016", "1024"}));
  EXPECT_TRUE(refused(enqueue(plan, whole, short_of_one), CLFFT_INVALID_BUFFER_SIZE, {"output", "1016", "1024"}));
  EXPECT_TRUE(refused(enqueue(plan, whole, whole, clfftDirection{}), CLFFT_INVALID_ARG_VALUE));

  cl_command_queue queue = machine().queue();
  cl_mem data = whole();
  EXPECT_TRUE(
      refused(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr, &data, nullptr, nullptr),
              CLFFT_INVALID_MEM_OBJECT));
  EXPECT_TRUE(refused(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 1, nullptr, nullptr, &data, &data, nullptr),
                      CLFFT_INVALID_EVENT_WAIT_LIST));
  EXPECT_EQ(download<float>(whole), ones);
}

TEST(BadInput, AnInPlaceRealBufferNeedsRoomForTheSpectrum) {
  const TestPlan plan(r2c({1024}).times({1}).in_place());
  EXPECT_TRUE(refused(enqueue(plan, zeros(4096)), CLFFT_INVALID_BUFFER_SIZE, {"4096", "4104"}));
}

TEST(BadInput, ShortScratch) {
  const TestPlan plan(c2c({263}).times({2}).in_place().on(Pose::cramped_gpu));
  const std::size_t needed = scratch_bytes(plan);
  ASSERT_GT(needed, 0U);
  EXPECT_TRUE(refused(enqueue(plan, zeros(8192), {}, CLFFT_FORWARD, zeros(needed - 1)), CLFFT_INVALID_BUFFER_SIZE,
                      {"scratch", std::to_string(needed)}));
}

TEST(BadInput, AQueueOrBufferOfAnotherContext) {
  const TestPlan plan({64});
  const cl::Context other(machine().device);
  EXPECT_TRUE(refused(bake(plan, cl::CommandQueue(other, machine().device)), CLFFT_INVALID_CONTEXT));
  EXPECT_TRUE(refused(enqueue(plan, cl::Buffer(other, CL_MEM_READ_WRITE, 512)), CLFFT_INVALID_CONTEXT));
}

TEST(Messages, BelongToTheThreadAndOutlastSuccess) {
  const TestPlan plan({64});
  ASSERT_TRUE(refused(clfftSetPlanBatchSize(0, 1), CLFFT_INVALID_PLAN));
  const std::string ours = clfftGetLastMessage();
  std::thread([&] {
    EXPECT_STREQ(clfftGetLastMessage(), "");
    EXPECT_TRUE(refused(clfftSetPlanDim(plan, ENDDIMENSION), CLFFT_NOTIMPLEMENTED));
  }).join();
  require(clfftSetPlanBatchSize(plan, 1));
  EXPECT_EQ(clfftGetLastMessage(), ours);
}

TEST(Messages, StatusesHaveTheirNames) {
  EXPECT_STREQ(clfftGetStatusName(CLFFT_SUCCESS), "CLFFT_SUCCESS");
  EXPECT_STREQ(clfftGetStatusName(CLFFT_INVALID_BUFFER_SIZE), "CLFFT_INVALID_BUFFER_SIZE");
  EXPECT_STREQ(clfftGetStatusName(CLFFT_DEVICE_MISMATCH), "CLFFT_DEVICE_MISMATCH");
  EXPECT_NE(clfftGetStatusName(static_cast<clfftStatus>(1234)), nullptr);
}

TEST(BadInput, OneBufferCannotBeTwoSidesThatLieDifferently) {
  const TestPlan plan({64});
  require(clfftSetPlanBatchSize(plan, 17));
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  const cl::Buffer both = zeros(1 << 15);
  EXPECT_EQ(enqueue(plan, both, both), CLFFT_SUCCESS);
  require(clfftSetPlanDistance(plan, 64, 65));
  EXPECT_TRUE(refused(enqueue(plan, both, both), CLFFT_INVALID_ARG_VALUE, {"also the output"}));
  EXPECT_EQ(enqueue(plan, both, zeros(1 << 15)), CLFFT_SUCCESS);
}

TEST(BadInput, AFullConvolutionOutgrowsTheDefaultDistance) {
  const TestPlan plan({100});
  const cl::Buffer taps = zeros(1024);
  const cl_ulong length = 21;
  auto filter = sized<clfftFilter>();
  filter.mode = CLFFT_LINEAR_FULL;
  filter.layout = CLFFT_COMPLEX_INTERLEAVED;
  filter.rank = 1;
  filter.lengths = &length;
  filter.values = {taps(), 0};
  require(clfftSetPlanFilter(plan, &filter));
  require(clfftSetPlanBatchSize(plan, 3));
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_PLAN, {"overlap", "320"}));
}

}  // namespace
}  // namespace clfft::test
