// What the two cost models have in common: a step's arithmetic, and the shape of a tile in memory.
#include "fft/planner/cost.hpp"

#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

constexpr double instructions_per_product = 4;

// Of one operation, on the `count` elements of one iteration.
struct Arithmetic {
  double instructions, products;  // real, and complex
};

Arithmetic arithmetic(const Butterfly&, const Step& step, double count) {
  return {count * operations_per_point(step.radix), step.twiddled ? count - 1 : 0};
}
// A twiddle between factors is taken to be the product of two entries.
Arithmetic arithmetic(const Twiddle&, const Step&, double count) { return {count * instructions_per_product, count}; }
Arithmetic arithmetic(const Untangle&, const Step&, double) { return {8, 1}; }
Arithmetic arithmetic(const Halve&, const Step&, double) { return {0, 0}; }
Arithmetic arithmetic(const OneOf<Multiply, ApplyFilter, RaderProduct> auto&, const Step&, double count) {
  return {0, count};
}

}  // namespace

double arithmetic_of(const Step& step) {
  const auto of = [&](const auto& what) { return arithmetic(what, step, real(elements(step))); };
  double total = 0;
  for (const Operation& operation : step.operations) {
    const auto [instructions, products] = std::visit(of, operation.what);
    total = total + instructions + products * instructions_per_product;
  }
  return total;
}

Count element_bytes(const View& view, const Mapping& mapping) {
  return stored_bytes(view.array.storage, mapping.scalar_bytes) * (view.array.layout == Layout::interleaved ? 2 : 1);
}

Count tile_extent(const Sweep& sweep, const View& view, std::size_t dim) {
  if (!sweep.transforms(dim)) return sweep.tiling.columns[dim];
  const bool holds_samples = view.array.detection ? view.array.detection->of_reals : view.array.layout == Layout::real;
  const bool halved = sweep.real && dim == sweep.factors.front() && !holds_samples;
  return halved ? sweep.dims[dim].extent / 2 + 1 : sweep.dims[dim].extent;
}

Footprint footprint(const Sweep& sweep, const View& view, const Mapping& mapping) {
  const Count bytes = element_bytes(view, mapping);
  const Strides strides = view.strides();
  const bool has_two_parts = view.array.layout == Layout::planar || (view.pairing && !sweep.transforms(*view.pairing));
  Footprint result{real(has_two_parts ? 2 * bytes : bytes), bytes, 0};
  for (const std::size_t dim : memory_order(view)) {
    const Count extent = tile_extent(sweep, view, dim);
    result.bytes *= static_cast<double>(extent);
    if (extent == 1 || result.pitch != 0) continue;
    if (strides[dim] * bytes == result.run)
      result.run *= extent;
    else
      result.pitch = strides[dim] * bytes;
  }
  return result;
}

}  // namespace clfft::fft
