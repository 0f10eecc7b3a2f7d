#include "ops/kmeans/assignment.hpp"

#include <algorithm>
#include <optional>

#include "ops/sizes.hpp"

namespace clfft::ops::kmeans {
namespace {

using enum Assignment::Method;

// Up to here, inner products would save too little to make up for their rounding.
constexpr Count few_features = 16;

// A term is one feature of one point and one centre. A launch has few enough of them to take well under a second, even
// on a small GPU with few units for doubles.
Count least_launches(const Clustering& clustering, const DeviceInfo& device) {
  const Count terms_for_a_unit = Count{1} << (scalar_bytes(clustering.precision) == 4 ? 31 : 27);
  const Count terms_of_a_point = 4 * clustering.quads() * clustering.clusters;
  return ceil_div(clustering.points.rows, ceil_div(terms_for_a_unit * device.compute_units, terms_of_a_point));
}

Assignment serial_assignment(const Clustering& clustering, const DeviceInfo& device) {
  const Count points = clustering.points.rows, features = clustering.points.columns, clusters = clustering.clusters;
  const Count vector_bytes = floor_power_of_two(std::clamp<Count>(device.vector_bytes, 16, 64));
  Assignment a{.method = serial, .products = features > few_features};
  a.lanes = vector_bytes / scalar_bytes(clustering.precision);
  a.block = a.packed = even_part(clusters, vector_bytes == 64 ? 12 : 6);  // whose scores fill 32 or 16 registers
  a.depth = features;
  // Short sums round less, but each group has a row for every cluster. A float counts exactly up to 2^24.
  const Count longest = std::clamp<Count>(16 * clusters, 4096, Count{1} << 24U);
  a.share = round_up(std::min(longest, ceil_div(points, 4 * device.compute_units)), 2 * a.lanes);
  a.groups = ceil_div(points, a.share);
  a.sums = a.share >= 2 * clusters;
  return a;
}

// With sums, a tile must take longer to assign than to add up, which limits the features that all centres may have.
std::optional<Assignment> direct_assignment(const Clustering& clustering, const DeviceInfo& device, Count threads,
                                            bool sums) {
  constexpr Count most_summed_features = 64, most_summed_quads = 256, sum_quads = 1024, groups_for_a_unit = 20;
  const Count quads = clustering.quads(), centre_quads = clustering.clusters * quads;
  if (clustering.points.columns > (sums ? most_summed_features : few_features)) return {};
  if (sums && centre_quads > most_summed_quads) return {};
  const Count quad_bytes = 4 * scalar_bytes(clustering.precision);
  Assignment a{.method = direct, .sums = sums, .threads = threads};
  a.own = quads * quad_bytes <= 64 ? 2 : 1;
  a.share = threads * a.own;
  a.groups = std::min(ceil_div(clustering.points.rows, a.share),
                      groups_for_a_unit * device.compute_units * least_launches(clustering, device));
  a.block = even_part(clustering.clusters, 8);
  a.depth = 4 * quads;
  const Count room = device.local_bytes / quad_bytes - quads * (a.share + 8) - 1;
  if (!sums) return room >= 0 ? std::optional(a) : std::nullopt;
  const Count others = round_up(clustering.clusters, a.block) * quads + ceil_div(a.share + clustering.clusters, 4);
  a.teams = std::min(threads / quads, std::min(sum_quads, room - others) / centre_quads);
  return a.teams >= 2 ? std::optional(a) : std::nullopt;
}

std::optional<Assignment> tiled_assignment(const Clustering& clustering, const DeviceInfo& device, Count threads) {
  Assignment a{.method = tiled, .products = true, .threads = threads};
  // A narrower block is slower, so it must spare a fifth of the centres that only fill a block up.
  a.packed = 128;
  for (const Count narrower : {64, 32})
    if (5 * round_up(clustering.clusters, narrower) <= 4 * round_up(clustering.clusters, a.packed)) a.packed = narrower;
  a.block = a.packed;
  a.own = a.packed == 32 ? 4 : 8;
  const Count across = a.packed / a.own, scalar = scalar_bytes(clustering.precision);
  a.share = threads / across * 8;
  a.groups = ceil_div(clustering.points.rows, a.share);
  a.depth = round_up(clustering.points.columns, 8);
  const Count bytes = 16 * (a.share + 4 + a.packed) * scalar + a.share * (across + 1) * (scalar + 4) + 4;
  return bytes <= device.local_bytes ? std::optional(a) : std::nullopt;
}

Assignment fastest_assignment(const Clustering& clustering, const DeviceInfo& device) {
  for (const Count threads : {128, 64, 32}) {
    if (device.is_cpu || threads > device.max_group_size) continue;
    for (const bool sums : {true, false})
      if (const auto found = direct_assignment(clustering, device, threads, sums)) return *found;
    if (clustering.points.columns <= few_features) continue;
    if (const auto found = tiled_assignment(clustering, device, threads)) return *found;
  }
  return serial_assignment(clustering, device);
}

}  // namespace

Assignment assignment_of(const Clustering& clustering, const DeviceInfo& device) {
  constexpr Count fewest_for_a_unit = 4;
  Assignment a = fastest_assignment(clustering, device);
  a.launch_groups =
      std::max(ceil_div(a.groups, least_launches(clustering, device)), fewest_for_a_unit * device.compute_units);
  return a;
}

}  // namespace clfft::ops::kmeans
