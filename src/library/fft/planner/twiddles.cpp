// Chooses how twiddles are stored. One table of w^(k n) has K N entries. With k = low + base * high,
//
//   w^(k n) = w^(low n) * w^(base high n),
//
// so two tables of (base + K / base) N entries in all do the same, at the price of one more product. That is least for
// a base near the square root of K, and is worth it where one table would not stay in the nearest cache.
#include "fft/planner/twiddles.hpp"

#include <algorithm>
#include <cmath>

namespace clfft::fft {
namespace {

constexpr Count most_cpu_table_bytes = 64 << 10, most_gpu_table_bytes = 16 << 10;
constexpr Count least_split_extent = 6;  // below it, two tables are no smaller than one

struct TwiddleChooser {
  const Sweep& sweep;
  const Step& step;
  const Domain& domain;
  const Mapping& mapping;

  // The values in hand have their k `distance` apart. If the base divides that, they share their low factor.
  [[nodiscard]] Count base_for(const TwiddleTable& table, Count distance) const {
    const Count k = table.k_extent, bytes = k * table.n_extent * 2 * mapping.scalar_bytes;
    if (bytes <= (mapping.is_cpu ? most_cpu_table_bytes : most_gpu_table_bytes) || k < least_split_extent) return k;
    if (distance == 1) return static_cast<Count>(std::ceil(std::sqrt(k)));
    return std::ranges::min(divisors(distance), {}, [&](Count base) { return base + ceil_div(k, base); });
  }

  // In both cases neighbouring work-items, or lanes, should read neighbouring entries.
  void operator()(Butterfly& butterfly) const {
    butterfly.twiddles.n_fastest = !mapping.is_cpu && step.rest > 1 && step.loops.front().dim == step.dim;
    butterfly.twiddles.base = base_for(butterfly.twiddles, 1);
  }

  void operator()(Twiddle& twiddle) const {
    auto& [k_dim, n_dim, table] = twiddle;
    table.k_extent = sweep.dims[k_dim].extent;
    table.n_extent = sweep.dims[n_dim].extent;
    table.n_fastest = sweep.tiling.lane_dim.value_or(step.loops.empty() ? 0 : step.loops.front().dim) != k_dim;
    // Along columns, k may differ from lane to lane, and such an index cannot be divided.
    table.base = sweep.transforms(k_dim) ? base_for(table, domain.frequency ? step.done : step.rest) : table.k_extent;
  }

  void operator()(const OneOf<Multiply, ApplyFilter, RaderProduct, Untangle, Halve> auto&) const {}
};

}  // namespace

void lay_out_twiddles(Sweep& sweep, const Mapping& mapping) {
  for (Step& step : sweep.steps)
    for (Operation& operation : step.operations)
      std::visit(TwiddleChooser{sweep, step, operation.domain, mapping}, operation.what);
}

}  // namespace clfft::fft
