#include "ops/stencil/filter.hpp"

#include <algorithm>

#include "ops/sizes.hpp"
#include "ops/stencil/stencil_pixels.cl.hpp"

namespace clfft::ops {

Count lanes_of(const FilterShape& shape, const DeviceInfo& device) {
  if (!device.is_cpu) return 1;
  const Count native = std::clamp<Count>(device.vector_bytes / scalar_bytes(shape.precision), 1, 16);
  return floor_power_of_two(std::min(native, shape.columns));
}

Source filter_source(const FilterShape& shape, const Target& target) {
  constexpr Count int_limit = Count{1} << 28;  // kernels add a few sizes and radii together
  const bool narrow = std::max({shape.rows, shape.columns, shape.radius_y, shape.radius_x}) < int_limit;
  const Count lanes = lanes_of(shape, target.device);

  Source source(target, shape.precision);
  source.define("index", narrow ? "int" : "long").define("ROWS", shape.rows).define("COLUMNS", shape.columns);
  source.define("BATCH", shape.batch).define("TRANSPOSED", shape.transposed).define("ALONE", shape.alone);
  source.define("ZERO", shape.edge == CLFFT_EDGE_ZERO).define("WRAP", shape.edge == CLFFT_EDGE_WRAP);
  source.define("SCALE", fmt::format("{:a}{}", shape.scale, shape.precision == Precision::f32 ? "f" : ""));
  source.define("LANES", lanes).define("lanes", lanes == 1 ? "real" : fmt::format("real{}", lanes));
  source.define("VLOAD", fmt::format("vload{}", lanes)).define("VSTORE", fmt::format("vstore{}", lanes));
  source.add(cl_stencil_pixels);
  return source;
}

}  // namespace clfft::ops
