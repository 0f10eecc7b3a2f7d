#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

// The clusters lie far apart, so that rounding cannot change a label.
SamplePlan kmeans_sample(cl_ulong points, cl_ulong features, cl_ulong clusters, clfftKmeansStart start) {
  std::vector<float> values = drawn<float>(points * features, 3);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += static_cast<float>(20 * (i / features % clusters));
  const auto fill = [=](clfftKmeans& d) {
    std::tie(d.points, d.features, d.clusters, d.start) = std::tie(points, features, clusters, start);
    d.passes = 2;
  };
  return operator_sample(fmt::format("kmeans_{}_{}_{}", points, features, clusters), clfftCreateKmeansPlan, fill,
                         {contents_of(values), some_floats(clusters * features), blank_ints(points), blank_ints(2)});
}

const Registered<SamplePlans> kmeans_samples({
    .name = "kmeans",
    .usual = [] { return std::vector{kmeans_sample(300, 5, 2, CLFFT_KMEANS_PLUS_PLUS)}; },
    .rarer =
        [] {
          return std::vector{kmeans_sample(140, 20, 66, CLFFT_KMEANS_FIRST_POINTS),
                             kmeans_sample(140, 16, 65, CLFFT_KMEANS_FIRST_POINTS)};
        },
});

}  // namespace
}  // namespace clfft::test
