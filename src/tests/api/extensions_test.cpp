// The calls of clFFT.ext.h. The tables in fft/ check what the transforms behind them compute.

#include <gmock/gmock.h>

#include "support/checker.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

clfftStatus run(clfftPlanHandle plan, const clfftOperands& operands) {
  return clfftEnqueueOperands(plan, machine().queue(), &operands, 0, nullptr, nullptr);
}

TEST(Description, NeedsABakeAndIsCutToFit) {
  const TestPlan plan(several_passes());
  std::size_t needed = 0;
  cl_uint passes = 0;
  EXPECT_TRUE(refused(clfftGetPlanDescription(plan, 0, nullptr, &needed), CLFFT_INVALID_OPERATION));
  EXPECT_TRUE(refused(clfftGetPlanPassCount(plan, &passes), CLFFT_INVALID_OPERATION));

  const std::string whole = description(plan);
  ASSERT_GT(whole.size(), 8U);
  std::string text(8, '#');
  require(clfftGetPlanDescription(plan, 5, text.data(), &needed));
  EXPECT_EQ(text, whole.substr(0, 4) + '\0' + "###");
  EXPECT_EQ(needed, whole.size() + 1);
  EXPECT_NE(whole, description(TestPlan(one_pass())));
}

TEST(AxisLists, TheLastBatchAxisIsTheBatch) {
  const TestPlan plan(c2c({2, 3, 4, 5}).times({6, 7}));
  std::size_t batch = 0;
  std::array<std::size_t, 2> distances{};
  require(clfftGetPlanBatchSize(plan, &batch));
  require(clfftGetPlanDistance(plan, distances.data(), &distances[1]));
  EXPECT_EQ(batch, 7U);
  EXPECT_THAT(distances, testing::Each(720U));
  clfftDim dim{};
  cl_uint rank = 0;
  EXPECT_TRUE(refused(clfftGetPlanDim(plan, &dim, &rank), CLFFT_NOTIMPLEMENTED));
}

TEST(AxisLists, NeedNoBatchAxis) {
  const clfftAxis axis{64, 1, 1};
  clfftPlanHandle plan = 0;
  require(clfftCreatePlanFromAxes(&plan, machine().context(), 1, &axis, 0, nullptr));
  EXPECT_TRUE(solves(plan, one_pass().times({1}).in_place()));
  require(clfftDestroyPlan(&plan));
}

TEST(AxisLists, AreChecked) {
  std::vector<clfftAxis> axes(CLFFT_MAX_AXES + 1, {2, 1, 1});
  clfftPlanHandle plan = 0;
  const auto create = [&](cl_uint rank, const clfftAxis* list, cl_uint batch_rank, const clfftAxis* batch) {
    return clfftCreatePlanFromAxes(&plan, machine().context(), rank, list, batch_rank, batch);
  };
  EXPECT_TRUE(refused(create(0, axes.data(), 0, nullptr), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(create(CLFFT_MAX_AXES + 1, axes.data(), 0, nullptr), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(create(1, axes.data(), CLFFT_MAX_AXES + 1, axes.data()), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(create(1, nullptr, 0, nullptr), CLFFT_INVALID_HOST_PTR));
  EXPECT_TRUE(refused(create(1, axes.data(), 1, nullptr), CLFFT_INVALID_HOST_PTR));
  axes[1].length = 0;
  EXPECT_TRUE(refused(create(2, axes.data(), 0, nullptr), CLFFT_INVALID_ARG_VALUE));
  EXPECT_EQ(plan, 0U);
}

TEST(Operands, AreChecked) {
  const TestPlan plan(one_pass());
  Trial trial(one_pass());
  const auto with = [&](auto change) {
    clfftOperands operands = trial.operands(plan);
    change(operands);
    return run(plan, operands);
  };
  EXPECT_TRUE(
      refused(clfftEnqueueOperands(plan, machine().queue(), nullptr, 0, nullptr, nullptr), CLFFT_INVALID_HOST_PTR));
  EXPECT_TRUE(refused(with([](auto& operands) { operands.size = 0; }), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(with([](auto& operands) { operands.batch = 18; }), CLFFT_INVALID_ARG_VALUE, {"17", "18"}));
  EXPECT_TRUE(refused(with([](auto& operands) { operands.output[0].offset = 8; }), CLFFT_INVALID_BUFFER_SIZE));
  EXPECT_TRUE(
      refused(with([](auto& operands) { operands.input[0].offset = ~cl_ulong{7}; }), CLFFT_INVALID_BUFFER_SIZE));
  const auto misaligned = [](auto& operands) {
    operands.batch = 1;
    operands.input[0].offset = 4;
  };
  EXPECT_TRUE(refused(with(misaligned), CLFFT_INVALID_ARG_VALUE, {"4", "8"}));
}

TEST(Operands, OfALaterVersionWorkWhileTheNewFieldsAreZero) {
  const TestPlan plan(one_pass());
  Trial trial(one_pass());
  struct Later {
    clfftOperands known;
    cl_ulong added;
  } later{trial.operands(plan), 1};
  later.known.size = sizeof later;
  EXPECT_TRUE(refused(run(plan, later.known), CLFFT_NOTIMPLEMENTED));
  later.added = 0;
  require(run(plan, later.known));
  EXPECT_TRUE(is_right(trial));
}

TEST(Operands, MayBeTwoPartsOfOneBuffer) {
  const Problem problem = several_passes();
  const Values input = random_values(product(problem.extents(CLFFT_INPUT)), false, false, 1);
  std::vector<std::complex<float>> data(input.begin(), input.end());
  data.resize(2 * input.size());
  const cl::Buffer buffer = upload(data);
  auto operands = sized<clfftOperands>();
  operands.direction = CLFFT_FORWARD;
  operands.input[0] = {buffer(), 0};
  operands.output[0] = {buffer(), input.size() * sizeof data[0]};
  require(run(TestPlan(problem), operands));

  data = download<std::complex<float>>(buffer);
  const auto middle = data.begin() + std::ssize(input);
  EXPECT_EQ(Values(data.begin(), middle), input);
  EXPECT_TRUE(is_right(problem, CLFFT_FORWARD, input, {middle, data.end()}));
}

TEST(Profile, TimesEachPassOfARealRun) {
  const TestPlan plan(several_passes());
  const cl_uint passes = pass_count(plan);
  ASSERT_GT(passes, 1U);
  Trial trial(several_passes());
  const clfftOperands operands = trial.operands(plan);
  std::vector<double> seconds(passes + 1, -1);
  EXPECT_TRUE(refused(clfftProfileTransform(plan, machine().queue(), &operands, passes - 1, seconds.data()),
                      CLFFT_INVALID_ARG_VALUE));
  EXPECT_THAT(seconds, testing::Each(-1));

  require(clfftProfileTransform(plan, machine().queue(), &operands, passes, seconds.data()));
  EXPECT_THAT(std::vector(seconds.begin(), seconds.end() - 1), testing::Each(testing::Gt(0)));
  EXPECT_EQ(seconds.back(), -1);
  EXPECT_TRUE(is_right(trial));
}

TEST(Storage, IsChecked) {
  const TestPlan plan({64});
  EXPECT_TRUE(refused(clfftSetPlanStorage(plan, clfftSide{}, CLFFT_STORAGE_HALF), CLFFT_INVALID_ARG_VALUE));
  EXPECT_TRUE(refused(clfftSetPlanStorage(plan, CLFFT_INPUT, clfftStorage{}), CLFFT_INVALID_ARG_VALUE));
  require(clfftSetPlanStorage(plan, CLFFT_INPUT, CLFFT_STORAGE_HALF));
  require(clfftSetPlanStorage(plan, CLFFT_OUTPUT, CLFFT_STORAGE_HALF));
  require(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
  EXPECT_TRUE(refused(bake(plan), CLFFT_INVALID_PLAN, {"half"}));
}

// A setter may refuse at once, or leave it to the bake: the order of setters is free.
bool is_ever_refused(clfftStatus of_setter, clfftPlanHandle plan) {
  return of_setter != CLFFT_SUCCESS || bake(plan) != CLFFT_SUCCESS;
}

TEST(Windows, LieWithinTheAxis) {
  const auto refuses = [](const Problem& problem, clfftSide side, cl_ulong first, cl_ulong count) {
    const TestPlan plan(problem);
    return is_ever_refused(clfftSetPlanWindow(plan, side, 1, &first, &count), plan);
  };
  EXPECT_TRUE(refuses(c2c({64}), CLFFT_INPUT, 0, 0));
  EXPECT_TRUE(refuses(c2c({64}), CLFFT_INPUT, 1, 64));
  EXPECT_TRUE(refuses(c2c({64}), CLFFT_OUTPUT, ~cl_ulong{0}, 2));
  EXPECT_TRUE(refuses(r2c({64}), CLFFT_OUTPUT, 0, 34));
  EXPECT_TRUE(refuses(c2c({8, 8}), CLFFT_INPUT, 0, 4)) << "the rank is wrong";
  EXPECT_TRUE(refuses(real_filter({64}, {3}, CLFFT_CIRCULAR), CLFFT_INPUT, 0, 4));
}

TEST(Windows, CanBeRemoved) {
  const TestPlan plan(one_pass());
  const cl_ulong count = 5;
  require(clfftSetPlanWindow(plan, CLFFT_INPUT, 1, nullptr, &count));
  require(clfftSetPlanWindow(plan, CLFFT_INPUT, 0, nullptr, nullptr));
  EXPECT_TRUE(solves(plan, one_pass()));
}

TEST(TrigKinds, AreChecked) {
  const auto refuses = [](std::size_t length, const std::vector<clfftTrigKind>& kinds) {
    const TestPlan plan({length});
    return is_ever_refused(clfftSetPlanTrigKinds(plan, static_cast<cl_uint>(kinds.size()), kinds.data()), plan);
  };
  EXPECT_TRUE(refuses(1, {CLFFT_DCT_I}));
  EXPECT_TRUE(refuses(8, {clfftTrigKind{}}));
  EXPECT_TRUE(refuses(8, {CLFFT_DCT_II, CLFFT_DCT_II}));
  EXPECT_TRUE(refused(clfftSetPlanTrigKinds(TestPlan({8}), 1, nullptr), CLFFT_INVALID_HOST_PTR));
}

TEST(TrigKinds, GiveWayToALayout) {
  const TestPlan plan(trig({64}, {CLFFT_DCT_II}).times(one_pass().batch));
  require(clfftSetLayout(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
  EXPECT_TRUE(solves(plan, one_pass()));
}

// A circular convolution of 16 real samples with `taps` taps.
clfftFilter circular(const cl_ulong& taps, const cl::Buffer& values) {
  return {sizeof(clfftFilter), CLFFT_CIRCULAR, CL_FALSE, CLFFT_REAL, 1, &taps, {values(), 0}, 0, CL_FALSE};
}

TEST(Filters, AreChecked) {
  const cl::Buffer values = zeros(17 * sizeof(float));
  const auto refuses = [&](cl_ulong taps, auto change) {
    const TestPlan plan({16});
    clfftFilter filter = circular(taps, values);
    change(filter);
    return is_ever_refused(clfftSetPlanFilter(plan, &filter), plan);
  };
  EXPECT_TRUE(refuses(0, [](clfftFilter&) {}));
  EXPECT_TRUE(refuses(17, [](clfftFilter&) {}));
  EXPECT_TRUE(refuses(17, [](clfftFilter& filter) { filter.mode = CLFFT_LINEAR_VALID; }));
  EXPECT_TRUE(refuses(3, [](clfftFilter& filter) { filter.mode = clfftFilterMode{}; }));
  EXPECT_TRUE(refuses(3, [](clfftFilter& filter) { filter.layout = CLFFT_HERMITIAN_INTERLEAVED; }));
  EXPECT_TRUE(refuses(3, [](clfftFilter& filter) { filter.lengths = nullptr; }));
  EXPECT_TRUE(refuses(3, [](clfftFilter& filter) { filter.values.memory = nullptr; }));
  EXPECT_TRUE(refuses(3, [](clfftFilter& filter) { filter.values.offset = 15 * sizeof(float); }));
  EXPECT_TRUE(refuses(3, [](clfftFilter& filter) { filter.size = 0; }));
}

TEST(Filters, AreReadOnceUntilSetAgain) {
  const TestPlan plan({16});
  const cl_ulong taps = 1;
  const cl::Buffer gain = upload(std::vector{2.0F});
  const clfftFilter filter = circular(taps, gain);
  const auto filtered_ones = [&] {
    const cl::Buffer data = upload(std::vector(16, 1.0F));
    require(enqueue(plan, data));
    return download<float>(data);
  };
  require(clfftSetPlanFilter(plan, &filter));
  EXPECT_THAT(filtered_ones(), testing::Each(testing::FloatEq(2)));
  machine().queue.enqueueFillBuffer(gain, 3.0F, 0, sizeof(float));
  EXPECT_THAT(filtered_ones(), testing::Each(testing::FloatEq(2)));
  require(clfftSetPlanFilter(plan, &filter));
  EXPECT_THAT(filtered_ones(), testing::Each(testing::FloatEq(3)));
}

TEST(Measuring, GivesARightPlanAndRemembersIt) {
  const Problem problem = c2c({48}).times({50}).on(Pose::gpu);
  const TestPlan measured(problem.measured());
  EXPECT_TRUE(solves(measured, problem));
  const Usage before = usage();
  EXPECT_EQ(description(TestPlan(problem.measured())), description(measured));
  EXPECT_EQ(description(TestPlan(problem)), description(measured));
  EXPECT_EQ(usage().launches, before.launches);
  EXPECT_EQ(usage().compiles, before.compiles);
  EXPECT_TRUE(refused(clfftSetPlanEffort(measured, clfftEffort{}), CLFFT_INVALID_ARG_VALUE));
}

TEST(Measuring, CallsNoCallback) { EXPECT_TRUE(is_solved(r2c({36}).counted().measured())); }

}  // namespace
}  // namespace clfft::test
