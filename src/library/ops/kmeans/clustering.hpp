#pragma once

#include "ops/matrix.hpp"

namespace clfft::ops::kmeans {

struct Clustering {
  Precision precision;
  clfftKmeansStart start;
  Matrix points;
  Count clusters, threshold;
  std::uint64_t seed;

  [[nodiscard]] Count quads() const { return ceil_div(points.columns, 4); }
  // Those that come before the first pass.
  [[nodiscard]] Count seeding_steps() const { return start == CLFFT_KMEANS_PLUS_PLUS ? clusters : 0; }
};

[[nodiscard]] std::unique_ptr<Baked> bake_lloyd(const Clustering& clustering, const Target& target);

}  // namespace clfft::ops::kmeans
