#include "references/kmeans.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "system/parallel.hpp"

namespace clfft::client {
namespace {

constexpr double no_bound = std::numeric_limits<double>::infinity();

template <class Sum, class Real>
Sum squared_distance(std::span<const Real> a, std::span<const Real> b) {
  Sum sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (Sum{a[i]} - b[i]) * (Sum{a[i]} - b[i]);
  return sum;
}

std::uint64_t split_mix(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t z = seed + (index + 1) * 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31U);
}

double error_over(double error, double scale) {
  if (error == 0) return 0;
  return std::isnan(error / scale) ? no_bound : error / scale;
}

bool are_labels(std::span<const std::int32_t> labels, std::size_t clusters) {
  return std::ranges::all_of(labels, [&](std::int32_t label) { return label >= 0 && std::cmp_less(label, clusters); });
}

}  // namespace

template <class Real>
std::vector<Real> PointCloud<Real>::drawn_centres(std::size_t clusters, std::uint64_t seed) const {
  std::vector<Real> centres;
  std::vector<double> weights(count(), no_bound), speeds(count());
  std::span<const Real> last;
  for (std::size_t drawn = 0; drawn < clusters; ++drawn) {
    const auto race = [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (drawn > 0) weights[i] = std::min(weights[i], squared_distance<double>((*this)[i], last));
        const double uniform = static_cast<double>((split_mix(split_mix(seed, drawn), i) >> 11U) + 1) * 0x1p-53;
        speeds[i] = (drawn > 0 ? weights[i] : 1) / -std::log1p(-uniform);
      }
    };
    in_parallel(count(), race, features);
    last = (*this)[std::ranges::max_element(speeds) - speeds.begin()];
    centres.insert(centres.end(), last.begin(), last.end());
  }
  return centres;
}

template <class Real>
void PointCloud<Real>::lloyd_pass(std::span<Real> centres, std::span<std::int32_t> labels, unsigned threads) const {
  struct Totals {
    std::vector<double> sums, members;
  };
  const PointCloud old{centres, features};
  const std::size_t clusters = old.count();
  std::vector<Totals> parts(threads);
  const auto take_part = [&](std::size_t part) {
    Totals own{std::vector<double>(centres.size()), std::vector<double>(clusters)};
    for (std::size_t i = count() * part / threads, end = count() * (part + 1) / threads; i < end; ++i) {
      std::size_t nearest = 0;
      Real least = std::numeric_limits<Real>::infinity();
      for (std::size_t c = 0; c < clusters; ++c) {
        const Real distance = squared_distance<Real>((*this)[i], old[c]);
        nearest = distance < least ? c : nearest;
        least = std::min(least, distance);
      }
      labels[i] = static_cast<std::int32_t>(nearest);
      ++own.members[nearest];
      for (std::size_t f = 0; f < features; ++f) own.sums[nearest * features + f] += values[i * features + f];
    }
    parts[part] = std::move(own);
  };
  for_each_in_parallel(threads, take_part, threads);
  for (std::size_t i = 0; i < centres.size(); ++i) {
    double sum = 0, members = 0;
    for (const Totals& part : parts) {
      sum += part.sums[i];
      members += part.members[i / features];
    }
    if (members > 0) centres[i] = static_cast<Real>(sum / members);
  }
}

template <class Real>
double PointCloud<Real>::label_error(std::span<const Real> before, std::span<const std::int32_t> labels,
                                     std::size_t stride) const {
  const PointCloud centres{before, features};
  if (!are_labels(labels, centres.count())) return no_bound;
  std::vector<double> errors((count() + stride - 1) / stride);
  const auto judge = [&](std::size_t begin, std::size_t end) {
    for (std::size_t sample = begin; sample < end; ++sample) {
      const std::span<const Real> point = (*this)[sample * stride];
      double least = no_bound, most = 0;
      for (std::size_t c = 0; c < centres.count(); ++c) {
        const auto distance = squared_distance<double>(point, centres[c]);
        least = std::min(least, distance);
        most = std::max(most, distance);
      }
      errors[sample] = error_over(squared_distance<double>(point, centres[labels[sample * stride]]) - least,
                                  most * std::sqrt(features));
    }
  };
  in_parallel(errors.size(), judge, before.size());
  return std::ranges::max(errors);
}

template <class Real>
double PointCloud<Real>::centre_error(std::span<const Real> before, std::span<const std::int32_t> labels,
                                      std::span<const Real> after) const {
  std::vector<double> members(before.size() / features), sums(before.size()), spreads(before.size());
  if (!are_labels(labels, members.size())) return no_bound;
  for (std::size_t i = 0; i < count(); ++i) {
    ++members[labels[i]];
    for (std::size_t f = 0, at = labels[i] * features; f < features; ++f, ++at) {
      const double difference = double{values[i * features + f]} - before[at];
      sums[at] += difference;
      spreads[at] += std::abs(difference);
    }
  }
  double worst = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const double n = std::max(members[i / features], 1.0), mean = before[i] + sums[i] / n;
    worst = std::max(worst, error_over(std::abs(after[i] - mean), std::abs(mean) + spreads[i] / std::sqrt(n)));
  }
  return worst;
}

template struct PointCloud<float>;
template struct PointCloud<double>;

}  // namespace clfft::client
