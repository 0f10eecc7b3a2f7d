#include <algorithm>

#include "ops/kmeans/clustering.hpp"

namespace clfft::ops::kmeans {
namespace {

constexpr Count default_passes = 501;

Clustering clustering_of(const clfftKmeans& given) {
  const Count points = size_of(given.points, "the number of points");
  if (given.features == 0 || given.features > CLFFT_KMEANS_MAX_FEATURES)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the number of features is {}, and must be from 1 to {}", given.features,
                CLFFT_KMEANS_MAX_FEATURES);
  if (given.clusters == 0 || given.clusters > given.points)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the number of clusters is {}, and must be from 1 to that of the points, {}",
                given.clusters, points);
  return {.precision = precision_of(given.precision),
          .start = base::one_of(given.start, CLFFT_KMEANS_PLUS_PLUS, CLFFT_KMEANS_GIVEN_CENTRES, "start of k-means"),
          .points = matrix_of(points, static_cast<Count>(given.features), 1, {given.leading, 0}, "the points"),
          .clusters = static_cast<Count>(given.clusters),
          .threshold = static_cast<Count>(std::min(given.threshold, given.points)),
          .seed = given.seed};
}

class Kmeans : public Operator {
 public:
  explicit Kmeans(const clfftKmeans& given)
      : clustering_(clustering_of(given)),
        passes_(given.passes == 0 ? default_passes : size_of(given.passes, "the number of passes")) {}

  [[nodiscard]] const char* name() const override { return "kmeans"; }
  [[nodiscard]] bool needs_double() const override { return clustering_.precision == Precision::f64; }
  [[nodiscard]] Count step_count() const override { return clustering_.seeding_steps() + passes_; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(clustering_.precision);
    const Matrix& points = clustering_.points;
    return {{"the buffer of points", points.span, bytes, Need::Use::pre_callback},
            {"the buffer of centres", clustering_.clusters * points.columns, bytes, Need::Use::plain, true},
            {"the buffer of labels", points.rows, sizeof(std::int32_t), Need::Use::plain, true},
            {"the buffer of the status", 2, sizeof(std::int32_t), Need::Use::plain, true},
            {"the buffer of the history", passes_, bytes, Need::Use::optional, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return bake_lloyd(clustering_, target);
  }

 private:
  Clustering clustering_;
  Count passes_;
};

}  // namespace
}  // namespace clfft::ops::kmeans

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftKmeans& given, const ArrayReader& /*reader*/) {
  return std::make_shared<kmeans::Kmeans>(given);
}

}  // namespace clfft::ops
