// clFFT.hpp. Its plans go through the same checker as those of the C interface.

#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <type_traits>

#include "support/checker.hpp"
#include "support/fails_with.hpp"
#include "support/samples.hpp"

namespace clfft::test {
namespace {

static_assert(!std::is_copy_constructible_v<Fft> && std::is_nothrow_move_constructible_v<Fft> &&
              std::is_nothrow_move_assignable_v<Fft>);

cl_context context() { return machine().context(); }
cl_command_queue queue() { return machine().queue(); }

bool takes_settings(clfftPlanHandle plan) { return clfftSetPlanBatchSize(plan, 1) == CLFFT_SUCCESS; }

testing::AssertionResult plan_solves(Fft plan, const Problem& problem) {
  assume(plan.handle(), problem.pose);
  return solves(plan.set_batch(static_cast<std::size_t>(problem.batch.back())).handle(), problem);
}

Buffer buffer_of(const clfftBuffer& buffer) { return {buffer.memory, buffer.offset}; }

TEST(CppInterface, APlanHasOneOwner) {
  clfftPlanHandle kept = 0;
  {
    Fft first(context(), {8});
    Fft second(context(), {16});
    kept = first.handle();
    const clfftPlanHandle replaced = second.handle();
    second = Fft(std::move(first));
    EXPECT_EQ(second.handle(), kept);
    EXPECT_FALSE(takes_settings(replaced));
    EXPECT_NE(second.copy(context()).handle(), kept);
    EXPECT_TRUE(takes_settings(kept));
  }
  EXPECT_FALSE(takes_settings(kept));
}

TEST(CppInterface, APlanMayOutliveTheLibrary) {
  std::optional<Library> library(std::in_place);
  Fft plan(context(), {8});
  library.reset();
  EXPECT_THAT([&] { plan.set_batch(2); }, fails_with(CLFFT_INVALID_PLAN, "CLFFT_INVALID_PLAN: "));
}

TEST(CppInterface, ErrorsCarryStatusAndMessage) {
  Fft plan(context(), {64});
  const cl::Buffer small = zeros(40);
  EXPECT_THAT([&] { plan.forward(queue(), small()); }, fails_with(CLFFT_INVALID_BUFFER_SIZE, "512"));
  EXPECT_THAT([&] { plan.set_window(CLFFT_INPUT, {4}, {0, 0}); }, fails_with(CLFFT_INVALID_ARG_VALUE, "2 first"));
  EXPECT_THAT([&] { plan.set_strides(CLFFT_INPUT, Sizes(9, 1)); }, fails_with(CLFFT_NOTIMPLEMENTED, ""));
  EXPECT_THAT([] { return Fft::real_forward(context(), {0}); }, fails_with(CLFFT_INVALID_ARG_VALUE, "length"));
  EXPECT_THAT([&] { return Fft::convolution(context(), {8, 8}, {small(), {3}}); },
              fails_with(CLFFT_INVALID_ARG_VALUE, "1 filter lengths for 2 axes"));
}

TEST(CppInterface, RunsForwardAndBackward) {
  Fft plan(context(), {64});
  plan.set_batch(17);
  const Problem problem = one_pass().in_place();
  Trial forward(problem, CLFFT_FORWARD);
  Trial backward(problem, CLFFT_BACKWARD);
  plan.forward(queue(), forward.operands(plan.handle()).input[0].memory);
  plan.backward(queue(), backward.operands(plan.handle()).input[0].memory);
  EXPECT_TRUE(is_right(forward));
  EXPECT_TRUE(is_right(backward));
  EXPECT_EQ(plan.description(), description(plan.handle()));
}

TEST(CppInterface, FactoriesPackBothSides) {
  EXPECT_TRUE(plan_solves(Fft(context(), {64, 48}), c2c({64, 48}).in_place()));
  EXPECT_TRUE(plan_solves(Fft::real_forward(context(), {8, 8}), r2c({8, 8})));
  EXPECT_TRUE(plan_solves(Fft::real_backward(context(), {45, 12}), c2r({45, 12}).on(Pose::gpu)));
  EXPECT_TRUE(plan_solves(Fft::trigonometric(context(), {65}, {CLFFT_DCT_I}), trig({65}, {CLFFT_DCT_I})));
  EXPECT_TRUE(plan_solves(Fft::from_axes(context(), {{15, 4, 4}, {8, 300, 300}}, {{4, 1, 1}, {5, 60, 60}}),
                          c2c({15, 8}).times({4, 5}).strided({4, 300, 1, 60}).in_place()));

  for (const Problem& problem :
       {complex_filter({5}, {4}, CLFFT_LINEAR_FULL), complex_filter({5}, {4}, CLFFT_LINEAR_VALID),
        complex_filter({5}, {4}, CLFFT_LINEAR_SAME).correlating()}) {
    const Values taps = filter_values(problem);
    const cl::Buffer values = upload(std::vector<std::complex<float>>(taps.begin(), taps.end()));
    const clfft::Filter filter{values(), {4}, CLFFT_COMPLEX_INTERLEAVED, problem.filter.mode, problem.filter.correlate};
    EXPECT_TRUE(plan_solves(Fft::convolution(context(), {5}, filter), problem));
  }
}

TEST(CppInterface, SettersAndOperandsReachThePlan) {
  const Problem problem = c2c({400})
                              .times({3})
                              .planar()
                              .half(Sides::input)
                              .padded({7}, {90})
                              .strided({2, 200}, {3, 1300})
                              .scaled(0.5)
                              .offset(1, 2)
                              .with_scratch()
                              .on(Pose::cramped_gpu);
  Fft plan(context(), {400});
  assume(plan.handle(), problem.pose);
  plan.set_batch(9).set_placement(CLFFT_OUTOFPLACE).set_layout(CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR);
  plan.set_storage(CLFFT_INPUT, CLFFT_STORAGE_HALF).set_window(CLFFT_INPUT, {90}, {7}).set_scale(CLFFT_BACKWARD, -1);
  plan.set_strides(CLFFT_INPUT, {2}).set_strides(CLFFT_OUTPUT, {3}).set_distances(200, 1300);

  for (const bool profiled : {false, true}) {
    Trial trial(problem, CLFFT_BACKWARD);
    const clfftOperands given = trial.operands(plan.handle());
    const Operands operands{buffer_of(given.input[0]),
                            buffer_of(given.output[0]),
                            CLFFT_BACKWARD,
                            buffer_of(given.input[1]),
                            buffer_of(given.output[1]),
                            buffer_of(given.scratch),
                            3};
    if (profiled) {
      EXPECT_THAT(plan.profile(queue(), operands), testing::SizeIs(plan.pass_count()));
    } else {
      cl::Event done;
      plan.enqueue(queue(), operands, {}, &done());
      done.wait();
    }
    EXPECT_TRUE(is_right(trial));
  }
  EXPECT_EQ(plan.scratch_bytes(), scratch_bytes(plan.handle()));
}

TEST(CppInterface, SetsPrecisionAndTransposition) {
  Fft plan(context(), {6, 10});
  plan.set_precision(CLFFT_DOUBLE).set_transposed(true).set_placement(CLFFT_OUTOFPLACE).set_effort(CLFFT_ESTIMATE);
  EXPECT_TRUE(plan_solves(std::move(plan), c2c({6, 10}).f64().transposed()));
}

}  // namespace
}  // namespace clfft::test
