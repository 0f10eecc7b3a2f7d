#include "problems/windows.hpp"

#include <algorithm>
#include <array>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <cmath>
#include <functional>
#include <numbers>

#include "system/error.hpp"

namespace clfft::client {
namespace {

// A window as a function of the distance from its centre, which is 1 at the ends.
using WindowShape = std::function<double(double)>;

struct CosineSum {
  std::string_view name;
  std::array<double, 5> weights;
};

constexpr std::array cosine_sums{CosineSum{"hann", {0.5, 0.5}},
                                 CosineSum{"hamming", {0.54, 0.46}},
                                 CosineSum{"blackman", {0.42, 0.5, 0.08}},
                                 CosineSum{"blackmanharris", {0.35875, 0.48829, 0.14128, 0.01168}},
                                 CosineSum{"nuttall", {0.3635819, 0.4891775, 0.1365995, 0.0106411}},
                                 CosineSum{"flattop", {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}},
                                 CosineSum{"boxcar", {1}}};

// The modified Bessel function I0, by its series. Apple's standard library lacks it.
double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; term > 1e-17 * sum; ++k) sum += term *= x * x / (4.0 * k * k);
  return sum;
}

WindowShape kaiser_shape(std::string_view text) {
  constexpr double most_beta = 700;  // Beyond it I0 overflows.
  double beta = -1;
  if (!boost::conversion::try_lexical_convert(text.data(), text.size(), beta) || std::isnan(beta) || beta < 0 ||
      beta > most_beta)
    throw Error("Kaiser's window takes a beta from 0 to {}, as in kaiser:8.6", most_beta);
  return [beta](double distance) { return bessel_i0(beta * std::sqrt(1 - distance * distance)) / bessel_i0(beta); };
}

WindowShape window_shape(std::string_view name) {
  constexpr std::string_view kaiser = "kaiser:";
  if (name.starts_with(kaiser) || name == "kaiser")
    return kaiser_shape(name.substr(std::min(name.size(), kaiser.size())));
  if (name == "bartlett") return [](double distance) { return 1 - distance; };
  if (name == "hanning") name = "hann";
  if (name == "rect" || name == "rectangular") name = "boxcar";
  for (const CosineSum& sum : cosine_sums) {
    if (sum.name != name) continue;
    return [weights = sum.weights](double distance) {
      double value = 0, angle = 0;
      for (const double weight : weights) {
        value += weight * std::cos(angle);
        angle += std::numbers::pi * distance;
      }
      return value;
    };
  }
  throw Error("there is no window {:?}; the windows are {}", name, window_names());
}

}  // namespace

std::vector<double> named_window(std::string_view name, std::size_t length) {
  const WindowShape shape = window_shape(name);
  std::vector<double> window(length, 1);
  for (std::size_t n = 0; length > 1 && n < length; ++n)
    window[n] = shape(std::abs(2 * static_cast<double>(n) / static_cast<double>(length) - 1));
  return window;
}

std::string window_names() {
  std::string names;
  for (const CosineSum& sum : cosine_sums) names.append(sum.name).append(", ");
  return names + "bartlett and kaiser:BETA";
}

}  // namespace clfft::client
