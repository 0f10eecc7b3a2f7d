#include "fft/planner/workload.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fft/planner/cost.hpp"

namespace clfft::fft {
namespace {

// As shares of the cache. The last class has no limit, and its entry serves only to find its typical size.
constexpr std::array class_limits{1. / 64, 1. / 16, 1. / 4, 1., 16.};
// A CPU's own caches are small. What matters there is whether the batch alone can fill its cores and their lanes.
constexpr std::array<Count, class_limits.size()> cpu_class_limits{1, 8, 64, 512, 4096};

// Of one batch item, without its gaps.
double side_bytes(const Problem& problem, const Side& side, Placement Axis::* placement) {
  double bytes = real(element_bytes(side, problem.precision) * plane_count(side));
  const std::vector<Axis> axes = all_axes(problem);
  for (const Axis& axis : std::span(axes).first(axes.size() - 1)) bytes *= real((axis.*placement).window.count);
  return bytes;
}

double larger_side_bytes(const Problem& problem) {
  return std::max(side_bytes(problem, problem.in, &Axis::in), side_bytes(problem, problem.out, &Axis::out));
}

}  // namespace

int size_class(const Problem& problem, const runtime::DeviceInfo& device) {
  const Count items = problem.batch_axes.back().length;
  if (device.is_cpu)
    return static_cast<int>(std::count_if(cpu_class_limits.begin(), cpu_class_limits.end() - 1,
                                          [&](Count limit) { return items > limit; }));
  const double bytes = larger_side_bytes(problem) * real(items);
  return static_cast<int>(std::count_if(class_limits.begin(), class_limits.end() - 1,
                                        [&](double limit) { return bytes > limit * real(device.cache_bytes); }));
}

Count typical_items(const Problem& problem, const runtime::DeviceInfo& device) {
  if (device.is_cpu) return ceil_div(cpu_class_limits.at(size_class(problem, device)), 2);
  constexpr Count least_cache = 1 << 20;  // some drivers report none
  const double bytes =
      class_limits.at(size_class(problem, device)) / 2 * real(std::max(device.cache_bytes, least_cache));
  return std::max<Count>(std::llround(bytes / larger_side_bytes(problem)), 1);
}

Workload workload_of(const Problem& problem, const Schedule& schedule, Count items) {
  double bytes = problem.in_place
                     ? larger_side_bytes(problem)
                     : side_bytes(problem, problem.in, &Axis::in) + side_bytes(problem, problem.out, &Axis::out);
  const bool uses_scratch = schedule.uses_scratch(true);
  for (auto part = static_cast<std::size_t>(Buffer::work); uses_scratch && part < buffer_count; ++part)
    bytes += real(schedule.item_bytes[part]);
  return {items, bytes * real(items), uses_scratch};
}

}  // namespace clfft::fft
