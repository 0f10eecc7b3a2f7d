// Reduces one factor's length to the radices of its butterflies.
#include "fft/planner/mapping.hpp"

#include <algorithm>
#include <numeric>

namespace clfft::fft {
namespace {

// Exactly `count` radices up to `cap`, with the least sum; empty where there are none.
std::vector<Count> evenest(Count length, Count cap, Count count, bool coprime) {
  if (count == 1) return length <= cap ? std::vector{length} : std::vector<Count>{};
  std::vector<Count> best;
  for (Count radix = std::min(cap, length); radix > 1; --radix) {
    Count reach = 1;
    for (Count i = 0; i < count; ++i) reach *= radix;
    if (reach < length) break;
    if (length % radix != 0 || (coprime && std::gcd(radix, length / radix) > 1)) continue;
    std::vector<Count> radices = evenest(length / radix, radix, count - 1, coprime);
    if (radices.empty()) continue;
    radices.insert(radices.begin(), radix);
    if (best.empty() || std::reduce(radices.begin(), radices.end()) < std::reduce(best.begin(), best.end()))
      best = std::move(radices);
  }
  return best;
}

// For Rader's algorithm, where coprime radices need no twiddles. The powers of a prime that exceed the cap come last.
std::vector<Count> coprime_radices_of(Count length, Count cap) {
  Count shared = 1;
  for (const Count prime : prime_factors(length)) {
    Count power = 1;
    while (length / shared % (power * prime) == 0) power *= prime;
    if (power > std::max(cap, prime)) shared *= power;
  }
  std::vector<Count> radices;
  if (shared < length) radices = radices_of(length / shared, cap, true);
  if (shared > 1) std::ranges::copy(radices_of(shared, cap), std::back_inserter(radices));
  return radices;
}

}  // namespace

std::vector<Count> Mapping::radix_caps() const {
  if (is_cpu) return {5, 8, 10, 16};
  if (precision == Precision::f32) return {8, 12, 16, 25, 32};
  return {8, 12, 16, 20};
}

std::vector<int> lane_counts(const runtime::DeviceInfo& device, Precision precision) {
  if (!device.is_cpu || device.vector_bytes < 16) return {1};  // narrower vectors are not worth their shuffles
  const auto native = static_cast<int>(std::min<Count>(device.vector_bytes, 64) / scalar_bytes(precision));
  return native < 8 ? std::vector{native} : std::vector{native, native / 2};
}

std::vector<Count> radices_of(Count length, Count cap, bool coprime) {
  std::vector<Count> radices;
  for (const Count prime : prime_factors(length))
    if (prime > cap) radices.insert(radices.begin(), prime);
  const Count rest = length / product(radices);
  if (rest == 1 && length > 1) return radices;
  std::vector<Count> small;
  for (Count count = 1; small.empty(); ++count) small = evenest(rest, cap, count, coprime);
  radices.insert(radices.end(), small.begin(), small.end());
  return radices;
}

std::vector<std::vector<Count>> methods(const Mapping& mapping, Count length, Count cap, Count capacity) {
  if (mapping.is_direct(length)) return {radices_of(length, cap)};
  std::vector<std::vector<Count>> found;
  if (length > capacity) return found;
  if (mapping.suits_rader(length)) found = {coprime_radices_of(length - 1, cap), radices_of(length - 1, cap)};

  // Of the periods that fit, the one with the least arithmetic and the fewest trips through the tile.
  constexpr double operations_per_exchange = 12;  // for each point
  std::vector<Count> bluestein;
  double least = 0;
  for (const Count period : smooth_numbers_from(2 * length - 1)) {
    if (period > capacity) break;
    std::vector<Count> radices = radices_of(period, cap);
    const double cost = static_cast<double>(period) *
                        (operations_per_point(period) + operations_per_exchange * static_cast<double>(radices.size()));
    if (bluestein.empty() || cost < least) {
      bluestein = std::move(radices);
      least = cost;
    }
  }
  if (!bluestein.empty()) found.push_back(std::move(bluestein));
  return found;
}

}  // namespace clfft::fft
