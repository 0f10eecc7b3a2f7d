// What it costs to change a filter or a scale, and what runs see meanwhile.
#include <gmock/gmock.h>

#include <span>

#include "support/fails_with.hpp"
#include "support/on_cuda.hpp"
#include "support/plan.hpp"
#include "support/signals/pipeline.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

constexpr cl_ulong gain_length = 16;

// A filter of one tap multiplies by it.
clfft::Filter gain_of(const cl::Buffer& tap) { return {tap(), {1}, CLFFT_REAL, CLFFT_CIRCULAR}; }
cl::Buffer ones(std::size_t count = gain_length) { return upload(std::vector(count, 1.0F)); }
auto is_all(float value) { return testing::Each(testing::FloatNear(value, 1e-5F)); }

TEST(ChangingFilter, CostsOneTransformAndAScaleNothing) {
  const cl::Buffer two = upload(std::vector{2.0F}), three = upload(std::vector{3.0F}), in = ones(), out = ones();
  Fft plan = Fft::convolution(machine().context(), {gain_length}, gain_of(two));
  const auto launches_for = [&](float expected) {
    const Usage before = usage();
    plan.forward(machine().queue(), in(), out());
    const Usage after = usage();
    EXPECT_THAT(download<float>(out), is_all(expected));
    EXPECT_EQ(after.buffer_bytes, before.buffer_bytes) << "a bake would have made tables";
    return after.launches - before.launches;
  };
  plan.bake(machine().queue());
  const int with_filter = launches_for(2);
  plan.set_filter(gain_of(three));
  EXPECT_EQ(launches_for(3), with_filter);
  plan.set_scale(CLFFT_FORWARD, -2);
  EXPECT_EQ(launches_for(-6), on_cuda() ? 0 : with_filter - 1);  // the spy counts OpenCL's launches alone

  plan.set_filter({three(), {1}, CLFFT_REAL, CLFFT_CIRCULAR, false, 1}).set_batch(2);
  EXPECT_THAT([&] { plan.bake(machine().queue()); }, fails_with(CLFFT_INVALID_BUFFER_SIZE, "the filter"));
}

TEST(FilterInFlight, StaysWithItsRun) {
  const cl::Buffer two = upload(std::vector{2.0F}), three = upload(std::vector{3.0F});
  const cl::Buffer in = ones(), early = ones(), late = ones();
  Fft plan = Fft::convolution(machine().context(), {gain_length}, gain_of(two));
  plan.forward(machine().queue(), in(), early());
  machine().queue.finish();

  const cl::CommandQueue held = new_queue();
  cl::UserEvent gate(machine().context);
  plan.enqueue(held(), {in(), early()}, {gate()});
  plan.set_filter(gain_of(three)).forward(machine().queue(), in(), late());
  EXPECT_THAT(download<float>(late), is_all(3));
  gate.setStatus(CL_COMPLETE);
  held.finish();
  EXPECT_THAT(download<float>(early), is_all(2));
}

TEST(ChangingFilter, ComesWithEachRunOnlyWhereThePlanSaysSo) {
  const cl::Buffer gains = upload(std::vector{2.0F, 5.0F}), in = ones(3 * gain_length), out = ones(3 * gain_length);
  Fft plan = Fft::convolution(machine().context(), {gain_length}, gain_of(gains));
  const auto run = [&](Buffer filter, cl_ulong batch) {
    plan.enqueue(machine().queue(), {.input = in(), .output = out(), .batch = batch, .filter = filter});
  };
  EXPECT_THAT([&] { run(gains(), 1); }, fails_with(CLFFT_INVALID_ARG_VALUE, "atEnqueue"));
  plan.set_filter({{}, {1}, CLFFT_REAL, CLFFT_CIRCULAR, false, 1, true}).set_batch(3);
  EXPECT_THAT([&] { run({}, 2); }, fails_with(CLFFT_INVALID_MEM_OBJECT, "the filter"));
  EXPECT_THAT([&] { run(gains(), 3); }, fails_with(CLFFT_INVALID_BUFFER_SIZE, "the filter"));
  run(gains(), 2);
  run({gains(), sizeof(float)}, 1);
  const std::vector<float> result = download<float>(out);
  EXPECT_THAT(std::span(result).first(2 * gain_length), is_all(5));
  EXPECT_THAT(std::span(result).last(gain_length), is_all(1));
}

// Blocks that ran in any order would read results in place of samples.
TEST(ChangingFilter, ALongSignalMayShareItsBufferWithTheResult) {
  constexpr cl_ulong length = 100'000;
  const cl::Buffer taps = ones(3), signal = ones(length);
  const Fft plan = Fft::convolution(machine().context(), {length}, {taps(), {3}, CLFFT_REAL, CLFFT_CIRCULAR});
  assume(plan.handle(), Pose::gpu);
  EXPECT_THAT(description(plan.handle()), testing::HasSubstr("frames of"));
  plan.forward(machine().queue(), signal(), signal());
  EXPECT_THAT(download<float>(signal), is_all(3));
}

}  // namespace
}  // namespace clfft::test
