#include "fft/planner/cost.hpp"

#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

constexpr double complex_product = 4;

}  // namespace

double arithmetic_of(const Step& step) {
  const auto count = static_cast<double>(elements(step));
  double arithmetic = 0;
  for (const Operation& operation : step.operations) {
    double products = count;
    if (std::holds_alternative<Butterfly>(operation.what)) {
      arithmetic += count * operations_per_point(step.radix);
      products = step.rest > 1 ? count - 1 : 0;
    } else if (std::holds_alternative<Untangle>(operation.what)) {
      arithmetic += 8;
      products = 1;
    } else if (std::holds_alternative<Twiddle>(operation.what)) {
      arithmetic += count * complex_product;  // each is the product of two entries
    } else if (std::holds_alternative<Halve>(operation.what)) {
      products = 0;
    }
    arithmetic += products * complex_product;
  }
  return arithmetic;
}

Count element_bytes(const View& view, const Mapping& mapping) {
  return (view.array.half ? 2 : mapping.scalar_bytes) * (view.array.layout == Layout::interleaved ? 2 : 1);
}

Count planes(const View& view) { return view.array.layout == Layout::planar ? 2 : 1; }

Count tile_extent(const Sweep& sweep, const View& view, std::size_t dim) {
  if (!sweep.transforms(dim)) return sweep.tiling.columns[dim];
  const bool halved = sweep.real && dim == sweep.factors.front() && view.array.layout != Layout::real;
  return halved ? sweep.dims[dim].extent / 2 + 1 : sweep.dims[dim].extent;
}

Footprint footprint(const Sweep& sweep, const View& view, const Mapping& mapping) {
  const Count bytes = element_bytes(view, mapping);
  const Strides strides = view.strides();
  Footprint result{static_cast<double>(bytes * planes(view)), bytes, 0};
  for (const std::size_t dim : memory_order(view)) {
    const Count extent = tile_extent(sweep, view, dim);
    result.bytes *= static_cast<double>(extent);
    if (extent == 1 || result.gap != 0) continue;
    if (strides[dim] * bytes == result.run)
      result.run *= extent;
    else
      result.gap = strides[dim] * bytes;
  }
  return result;
}

}  // namespace clfft::fft
