#pragma once

#include "ops/matrix.hpp"

namespace clfft::ops::srad {

// The rows or the columns of the region.
struct Range {
  Count first, end;
};

struct Diffusion {
  Precision precision;
  Matrix images;
  Count batch;
  double lambda;
  Range region_rows, region_columns;
};

[[nodiscard]] std::unique_ptr<Baked> bake_diffusion(const Diffusion& diffusion, const Target& target);

}  // namespace clfft::ops::srad
