#include "bench/operators/probe.hpp"

#include <algorithm>
#include <cmath>

#include "problems/noise.hpp"

namespace clfft::client::bench {

Vector probe_vector(std::size_t size) {
  Vector probe = noise<double>(2 * second_noise, size);
  for (double& value : probe) value += std::copysign(1, value);
  return probe;
}

double difference(const Vector& actual, const Vector& expected) {
  double largest = 0;
  double scale = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (!std::isfinite(actual[i])) return HUGE_VAL;
    largest = std::max(largest, std::abs(actual[i] - expected[i]));
    scale = std::max(scale, std::abs(expected[i]));
  }
  return largest / scale;
}

}  // namespace clfft::client::bench
