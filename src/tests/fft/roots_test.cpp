// The host's constants, against 113-bit arithmetic. No device is opened.
#include <gtest/gtest.h>

#include <boost/math/constants/constants.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>

#include "fft/math/tables.hpp"

namespace clfft::fft {
namespace {

using Quad = boost::multiprecision::cpp_bin_float_quad;

Cartesian<Quad> quad_root(Count k, Count order) {
  const Quad angle = -boost::math::constants::two_pi<Quad>() * (k % order) / order;
  return {cos(angle), sin(angle)};
}

TEST(Roots, AreRoundedCorrectly) {
  for (const Count order : {Count{7}, Count{1000}, Count{16'777'213}, (Count{1} << 31) + 11}) {
    const Roots roots(order);
    for (Count k = 1; k < order; k += order / 23 + 1) {
      const auto expected = quad_root(k, order).as<double>();
      for (const Exact root : {roots(k), root_of_unity(k, order)}) {
        EXPECT_EQ(root.as<double>().re, expected.re) << k << " / " << order;
        EXPECT_EQ(root.as<double>().im, expected.im) << k << " / " << order;
      }
    }
  }
}

// A transform in double precision would be several times further off.
TEST(Roots, GiveASpectrumThatIsRoundedCorrectly) {
  constexpr Count length = 101, period = 420;
  std::vector<Cartesian<double>> entries(period);
  bluestein_diagonal(length, period).compute(Precision::f64, [&](Count k, Cartesian<double> d) { entries.at(k) = d; });
  for (const Count k : {1, 77, 419}) {
    Cartesian<Quad> sum;
    for (Count j = 0; j < 2 * length - 1; ++j)
      sum = sum + quad_root(j * j, 2 * length) * conj(quad_root(j * k, period));
    EXPECT_EQ(entries[k].re, static_cast<double>(sum.re / period)) << k;
    EXPECT_EQ(entries[k].im, static_cast<double>(sum.im / period)) << k;
  }
}

}  // namespace
}  // namespace clfft::fft
