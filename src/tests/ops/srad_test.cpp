#include "references/srad.hpp"

#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>
#include <limits>

#include "ops/drawn.hpp"
#include "problems/noise.hpp"

namespace clfft::test {
namespace {

clfftSrad diffusion_of(cl_ulong rows, cl_ulong columns, cl_ulong iterations = 3) {
  auto srad = sized<clfftSrad>();
  std::tie(srad.rows, srad.columns, srad.lambda, srad.iterations) = std::tuple(rows, columns, 0.75, iterations);
  return srad;
}

clfftSrad with_region(clfftSrad srad, cl_ulong top, cl_ulong left, cl_ulong rows, cl_ulong columns) {
  std::tie(srad.regionTop, srad.regionLeft, srad.regionRows, srad.regionColumns) = std::tie(top, left, rows, columns);
  return srad;
}

// Speckle that grows along the rows, so that every part of the region counts, on blocks with edges between them.
double speckled_pixel(Count image, Count row, Count column) {
  const double strength = 0.05 + 0.02 * static_cast<double>((row + 3 * image) % 17);
  return static_cast<double>(1 + (row / 5 + column / 7) % 2) *
         (1 + strength * client::noise_at((image << 40) + (row << 20) + column));
}

// The gaps hold NaNs, which must be neither used nor overwritten.
template <class Real>
void check_diffusion(clfftSrad srad, Pose pose, Count batch = 1, Count gap = 0) {
  SCOPED_TRACE(name_of(pose));
  const Spread spread{static_cast<Count>(srad.rows), static_cast<Count>(srad.columns), batch, gap};
  std::tie(srad.batch, srad.leading, srad.distance) =
      std::tuple(batch, spread.pitch().leading, spread.pitch().distance);
  srad.precision = sizeof(Real) == sizeof(float) ? CLFFT_SINGLE : CLFFT_DOUBLE;
  std::vector<Real> start(spread.end() + 1, NAN);
  const cl::Buffer output = upload(start);
  std::vector<double> expected;
  spread.for_each([&](Count image, Count row, Count column) {
    expected.push_back(start[spread.at(image, row, column)] = static_cast<Real>(speckled_pixel(image, row, column)));
  });
  client::diffuse_on_host<double>(srad, expected, 1);

  const cl_ulong offset = gap * sizeof(Real);
  const cl::Buffer input = upload(start);
  const OwnedPlan plan(clfftCreateSradPlan, srad, pose);
  require(run_operator(plan, {{input(), offset}, {output(), offset}}));
  const std::vector<Real> result = download<Real>(output);
  std::vector<Real> pixels;
  spread.for_each([&](auto... place) { pixels.push_back(result[spread.at(place...)]); });
  EXPECT_LT(client::pixel_error<Real>(pixels, expected), 4 * srad.iterations * std::numeric_limits<Real>::epsilon())
      << description(plan);
  EXPECT_EQ(std::ranges::count_if(result, [](Real pixel) { return !std::isnan(pixel); }), std::ssize(pixels));
  EXPECT_THAT(download<Real>(input), testing::Pointwise(testing::NanSensitiveDoubleEq(), start));

  // In place, and in runs of every parity, it gives the same bits.
  for (const cl_ulong stride : {1, 2}) {
    const cl::Buffer both = upload(start);
    const std::vector<clfftBuffer> buffers(2, {both(), offset});
    clfftArguments arguments = arguments_for(buffers);
    for (; arguments.firstStep < srad.iterations; arguments.firstStep += stride) {
      arguments.stepCount = std::min(stride, srad.iterations - arguments.firstStep);
      require(clfftEnqueueOperator(plan, machine().queue(), &arguments, 0, nullptr, nullptr));
    }
    EXPECT_TRUE(download<std::byte>(both) == download<std::byte>(output)) << "in runs of " << stride;
  }
}

TEST(Srad, FollowsTheDefinition) {
  check_diffusion<float>(with_region(diffusion_of(70, 203), 9, 3, 50, 190), Pose::real, 2, 3);
}
TEST(Srad, FollowsItOnAGpu) {
  check_diffusion<float>(with_region(diffusion_of(70, 203), 29, 3, 30, 190), Pose::gpu, 2, 3);
}
TEST(Srad, TakesAlignedRowsOnAGpu) { check_diffusion<float>(diffusion_of(37, 264, 4), Pose::gpu); }
TEST(Srad, TakesDoublesOnAGpu) { check_diffusion<double>(diffusion_of(21, 42), Pose::cramped_gpu, 1, 2); }
TEST(Srad, TakesSeveralTilesAcrossOnACpu) {
  check_diffusion<double>(with_region(diffusion_of(30, 128), 4, 30, 0, 41), Pose::cramped_cpu);
}

TEST(Srad, TakesASingleRowOrColumn) {
  check_diffusion<float>(diffusion_of(1, 9), Pose::real);
  check_diffusion<float>(diffusion_of(9, 1), Pose::gpu);
}

TEST(Srad, LeavesTheImageAloneIfItsRegionIsFlat) {
  constexpr std::size_t width = 40;
  std::vector<float> image(width * width, 1.1F);
  for (std::size_t i = 20 * width; i < image.size(); ++i) image[i] += static_cast<float>(i % 7);
  for (const Pose pose : {Pose::real, Pose::gpu}) {
    const cl::Buffer buffer = upload(image);
    const Srad plan(machine().context(), with_region(diffusion_of(width, width), 0, 1, 19, 37));
    assume(plan.handle(), pose);
    plan.run(machine().queue(), buffer(), buffer());
    EXPECT_EQ(download<float>(buffer), image);
  }
}

TEST(Srad, CallsItsPreCallbackOnceForEachPixel) {
  constexpr std::size_t rows = 11, columns = 23;
  std::vector<double> expected(rows * columns);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<double>(5 + i * i % 11);
  client::diffuse_on_host<double>(diffusion_of(rows, columns), expected, 1);
  for (const Pose pose : {Pose::real, Pose::gpu}) {
    const cl::Buffer calls = upload(std::vector<cl_int>(rows * columns)),
                     output = upload(std::vector<float>(rows * columns));
    Srad plan(machine().context(), rows, columns, 0.75, 3);
    assume(plan.handle(), pose);
    plan.set_callback(PRECALLBACK, {"pixel", R"(float pixel(__global void* calls, uint i, __global void* data) {
                                                  atomic_inc((__global int*)calls + i); return 5 + i * i % 11; })"});
    plan.run(machine().queue(), calls(), output(), 0, 2);
    plan.run(machine().queue(), calls(), output(), 2);
    EXPECT_LT(client::pixel_error<float>(download<float>(output), expected), 1e-6);
    EXPECT_THAT(download<cl_int>(calls), testing::Each(1));
  }
}

TEST(Srad, RefusesWithTheCause) {
  clfftPlanHandle plan = 0;
  const auto expect_refusal = [&](const clfftSrad& srad, std::string_view words) {
    EXPECT_TRUE(refused(clfftCreateSradPlan(&plan, machine().context(), &srad), CLFFT_INVALID_ARG_VALUE, {words}));
  };
  expect_refusal(diffusion_of(0, 5), "rows is 0");
  expect_refusal(with_region(diffusion_of(4, 5), 4, 0, 0, 0), "rows start at 4");
  expect_refusal(with_region(diffusion_of(4, 5), 0, 2, 0, ~cl_ulong{}), "the image has 5 columns");
  for (const double lambda : {0.0, -1.0, 1.01, std::nan("")}) {
    clfftSrad srad = diffusion_of(4, 5);
    srad.lambda = lambda;
    expect_refusal(srad, "lambda");
  }
}

TEST_P(DrawnDevice, Diffuses) {
  const Count rows = dice.size(8), columns = dice.size(9);
  const Count top = dice.between(0, rows - 1), left = dice.between(0, columns - 1);
  const clfftSrad srad = with_region(diffusion_of(rows, columns, dice.between(1, 4)), top, left,
                                     dice.between(0, rows - top), dice.between(0, columns - left));
  const auto check_in = drawn_precision() == CLFFT_SINGLE ? check_diffusion<float> : check_diffusion<double>;
  expect_right_or_refused([&] { check_in(srad, pose, dice.between(1, 3), dice.between(0, 4)); });
}

}  // namespace
}  // namespace clfft::test
