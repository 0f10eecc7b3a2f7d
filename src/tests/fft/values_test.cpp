// Results that are known without FFTW, and data that must not leak from one place to another.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/checker.hpp"
#include "support/samples.hpp"

namespace clfft::test {
namespace {

using namespace std::complex_literals;

MATCHER_P(IsWithin, tolerance, "") { return std::abs(std::get<0>(arg) - std::get<1>(arg)) <= tolerance; }

auto is_near(const Values& expected, double tolerance = 1e-5) {
  return testing::Pointwise(IsWithin(tolerance), expected);
}

// Programs compare such spectra with ==. Rows of the table serve where they can, to save compiles.
class ConstantInput : public testing::TestWithParam<Problem> {};

TEST_P(ConstantInput, GivesExactZeros) {
  const Problem problem = GetParam().times({1});
  const Count points = product(problem.lengths);
  Values expected(static_cast<std::size_t>(product(problem.extents(CLFFT_OUTPUT))));
  expected[0] = static_cast<double>(points);
  EXPECT_EQ(result_of(problem, Values(static_cast<std::size_t>(points), 1)), expected);
}

INSTANTIATE_TEST_SUITE_P(Values, ConstantInput,
                         testing::Values(c2c({7}), c2c({15}), c2c({30}), c2c({1000}), c2c({1024}).in_place(),
                                         c2c({65536}), c2c({64, 48}).in_place(), c2c({12, 10, 14}).f64(),
                                         c2c({420}).on(Pose::gpu), c2c({1200}).on(Pose::cramped_gpu),
                                         r2c({1024}).in_place(), r2c({105}).planar(Sides::output),
                                         r2c({4096}).on(Pose::gpu), r2c({10, 300}).on(Pose::cramped_gpu)),
                         test_name);

TEST(Values, ForwardHasTheMinusSign) {
  const Values spectrum = result_of(c2c({8}).times({1}), {0, 0, 1, 0, 0, 0, 0, 0});
  EXPECT_THAT(spectrum, is_near({1, -1i, -1, 1i, 1, -1i, -1, 1i}));
}

TEST(Values, ImaginaryPartsThatSymmetryForbidsAreIgnored) {
  const double half_root = std::numbers::sqrt2 / 2;
  EXPECT_THAT(result_of(c2r({8}).times({1}), {5i, 1i, 2i, 3i, 4i}),
              is_near({0, -0.5 - half_root, 0.5, 0.5 - half_root, 0, half_root - 0.5, -0.5, 0.5 + half_root}));
}

TEST(Values, ARealPlanIgnoresTheDirection) {
  const Problem problem = r2c({1024}).in_place().scaled(3);
  const TestPlan plan(problem);
  Trial trial(problem, CLFFT_BACKWARD);
  trial.enqueue(plan);
  EXPECT_TRUE(is_right(problem, CLFFT_FORWARD, trial.input(), trial.output()));
}

TEST(Values, ANotANumberStaysInItsItem) {
  for (const Problem& problem :
       {r2c({1024}).in_place(), r2c({105}).planar(Sides::output), c2r({101}).in_place(), r2c({167}).f64().on(Pose::gpu),
        c2r({45, 12}).on(Pose::gpu), trig({45}, {CLFFT_DCT_III}).f64().in_place(),
        real_filter({75}, {75}, CLFFT_CIRCULAR).correlating().on(Pose::gpu)}) {
    Values input = Trial(problem).input();
    const Values clean = result_of(problem, input);
    input[1] = std::nan("");
    const Values poisoned = result_of(problem, input);
    const Count item = product(problem.shape(CLFFT_OUTPUT));
    EXPECT_FALSE(std::equal(clean.begin(), clean.begin() + item, poisoned.begin())) << problem;
    EXPECT_TRUE(std::equal(clean.begin() + item, clean.end(), poisoned.begin() + item)) << problem;
  }
}

TEST(Values, TheInputMayBeReadOnly) {
  const Problem problem = c2r({12, 14, 16}).on(Pose::cramped_gpu);
  const TestPlan plan(problem);
  Trial trial(problem);
  std::vector<std::complex<float>> input(trial.input().begin(), trial.input().end());
  const cl::Buffer read_only(machine().queue, input.begin(), input.end(), true);
  require(enqueue(plan, read_only, cl::Buffer(trial.operands(plan).output[0].memory, true)));
  EXPECT_TRUE(is_right(trial));
}

// These pin the definitions, which the reference and the library could both have misread.
TEST(Values, LinearModesAreSciPys) {
  const auto filtered = [](clfftFilterMode mode, bool correlate) {
    Problem problem = complex_filter({5}, {4}, mode).times({1});
    problem.filter.correlate = correlate;
    const Values impulse{0, 1, 0, 0, 0};
    Values result = fftw_result(problem, CLFFT_FORWARD, impulse);
    EXPECT_THAT(result_of(problem, impulse), is_near(result)) << problem;
    return result;
  };
  const Values h = filter_values(complex_filter({5}, {4}, CLFFT_CIRCULAR));
  EXPECT_THAT(filtered(CLFFT_LINEAR_FULL, false), is_near({0, h[0], h[1], h[2], h[3], 0, 0, 0}));
  EXPECT_THAT(filtered(CLFFT_LINEAR_SAME, true), is_near({conj(h[3]), conj(h[2]), conj(h[1]), conj(h[0]), 0}));
  EXPECT_THAT(filtered(CLFFT_LINEAR_VALID, false), is_near({h[2], h[3]}));
  EXPECT_THAT(filtered(CLFFT_CIRCULAR, true), is_near({conj(h[1]), conj(h[0]), 0, conj(h[3]), conj(h[2])}));
}

// A checker that passed everything would pass the whole suite.
TEST(Checker, NoticesSmallErrorsAndStrayWrites) {
  const Problem problem = one_pass();
  const TestPlan slightly_off(problem);
  require(clfftSetPlanScaleDouble(slightly_off, CLFFT_BACKWARD, (1 + 5e-7) / 64));
  EXPECT_THAT(solves(slightly_off, problem).message(), testing::HasSubstr("Run: clFFT-client -x 64"));

  const TestPlan plan(problem);
  Trial trial(problem);
  trial.enqueue(plan);
  machine().queue.enqueueFillBuffer(cl::Buffer(trial.operands(plan).input[0].memory, true), 2.0F, 12, 4);
  EXPECT_THAT(is_right(trial).message(), testing::HasSubstr("of the input buffer"));
}

}  // namespace
}  // namespace clfft::test
