#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "problems/layout.hpp"
#include "problems/noise.hpp"
#include "references/reference.hpp"

namespace clfft::client {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

TEST(Shape, ReadsWhatItWrites) {
  for (const char* name : {"c2c:f32:1", "r2c:f64:1920x1080", "c2r:f32:2x3x4"}) {
    EXPECT_EQ(shape_name(parse_shape(name)), name);
  }
}

TEST(Shape, RefusesAnythingElse) {
  for (const char* name : {"", "1024", "c2c:f32", "c2c:f16:8", "r2r:f32:8", "c2c:f32:0", "c2c:f32:8x", "c2c:f32:-8",
                           "c2c:f32:1e3", "c2c:f32:2x2x2x2", "c2c:f32:99999999999999999999"}) {
    EXPECT_THROW((void)parse_shape(name), std::runtime_error) << name;
  }
}

TEST(Layout, PadsRealRowsInPlace) {
  const Placement placement = packed(parse_shape("r2c:f32:5x3"), true);
  EXPECT_THAT(placement.input.strides, ElementsAre(1, 6));
  EXPECT_THAT(placement.output.strides, ElementsAre(1, 3));
  EXPECT_EQ(placement.input_plane_scalars(2), 36U);
}

TEST(Layout, ScattersOverStridesAndPlanes) {
  const SideRequest request{CLFFT_COMPLEX_PLANAR, {3}, 1};
  const Side side = place(parse_shape("c2c:f32:2"), request, request, false).input;
  const std::vector<float> values{1, 2, 3, 4, 5, 6, 7, 8};
  Planes<float> planes(2, std::vector<float>(side.plane_scalars(2)));
  scatter<float>(side, values, planes);
  EXPECT_THAT(planes, ElementsAre(ElementsAre(1, 5, 0, 3, 7), ElementsAre(2, 6, 0, 4, 8)));
  EXPECT_EQ(gather(side, 2, planes), values);
}

TEST(Reference, HasTheRightSignsAndAxisOrder) {
  Problem problem = parse_shape("c2c:f32:4");
  const std::vector<double> delayed{0, 0, 1, 0, 0, 0, 0, 0};
  EXPECT_THAT(reference(problem, delayed), ElementsAre(1, 0, 0, -1, -1, 0, 0, 1));
  problem.inverse = true;
  EXPECT_THAT(reference(problem, delayed), ElementsAre(1, 0, 0, 1, -1, 0, 0, -1));
  EXPECT_THAT(reference<double>(parse_shape("r2c:f32:3x2"), {1, 1, 1, 2, 2, 2}), ElementsAre(9, 0, 0, 0, -3, 0, 0, 0));
}

// Only a spectrum with the symmetry of real data survives the trip there and back.
TEST(Noise, HermitianInputIsASpectrumOfRealData) {
  for (const char* name : {"c2r:f64:1", "c2r:f64:6", "c2r:f64:5x4", "c2r:f64:4x3x6"}) {
    Problem problem = parse_shape(name).with_batch(2);
    const std::vector<double> spectrum = random_input<double>(problem);
    std::vector<double> signal = reference(problem, spectrum);
    for (double& value : signal) value /= static_cast<double>(problem.points());
    problem.kind = Kind::r2c;
    EXPECT_THAT(reference(problem, signal), Pointwise(DoubleNear(1e-14), spectrum)) << name;
  }
}

TEST(RelativeError, LetsNothingUndefinedPass) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  using Values = std::vector<double>;
  EXPECT_DOUBLE_EQ(relative_error(Values{6, 9}, Values{3, 4}, 2), 0.1);
  EXPECT_EQ(relative_error(Values{0}, Values{0}), 0);
  EXPECT_EQ(relative_error(Values{1}, Values{0}), infinity);
  EXPECT_EQ(relative_error(Values{std::nan("")}, Values{1}), infinity);
  EXPECT_EQ(relative_error(Values{1}, Values{std::nan("")}), infinity);
  EXPECT_EQ(relative_error(Values{1}, Values{infinity}), infinity);
  EXPECT_EQ(relative_error(Values{1}, Values{1, 1}), infinity);
}

}  // namespace
}  // namespace clfft::client
