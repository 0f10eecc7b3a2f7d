#include "references/kmeans.hpp"

#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "ops/drawn.hpp"
#include "problems/noise.hpp"

namespace clfft::test {
namespace {

using client::PointCloud;

clfftKmeans clustering_of(cl_ulong points, cl_ulong features, cl_ulong clusters,
                          clfftKmeansStart start = CLFFT_KMEANS_FIRST_POINTS, cl_ulong passes = 3) {
  auto kmeans = sized<clfftKmeans>();
  std::tie(kmeans.points, kmeans.features, kmeans.clusters) = std::tie(points, features, clusters);
  std::tie(kmeans.start, kmeans.passes) = std::tie(start, passes);
  return kmeans;
}

template <class Real>
struct ClusterState {
  std::vector<Real> centres;
  std::vector<cl_int> labels, status;
  std::vector<Real> history;

  friend bool operator==(const ClusterState&, const ClusterState&) = default;
};

// A plan with its points, which lie `gap` NaNs into their buffer and apart.
template <class Real>
class Clusterer {
 public:
  Clusterer(clfftKmeans kmeans, const std::vector<Real>& values, Pose pose, Count gap = 0)
      : blank{std::vector<Real>(kmeans.clusters * kmeans.features),
              std::vector<cl_int>(kmeans.points, -7),
              {-7, -7},
              std::vector<Real>(kmeans.passes)},
        plan(clfftCreateKmeansPlan, completed(kmeans, gap), pose),
        offset_(gap * sizeof(Real)) {
    const Spread spread{static_cast<Count>(kmeans.points), static_cast<Count>(kmeans.features), 1, gap};
    std::vector<Real> spaced(spread.end(), NAN);
    auto value = values.begin();
    spread.for_each([&](auto... place) { spaced[spread.at(place...)] = *value++; });
    points_ = upload(spaced);
  }

  // With a scratch that is full of rubbish, and as little aligned as it may be.
  [[nodiscard]] ClusterState<Real> after(const ClusterState<Real>& state, cl_ulong first = 0,
                                         cl_ulong count = 0) const {
    const cl::Buffer centres = upload(state.centres), labels = upload(state.labels), status = upload(state.status);
    const cl::Buffer history = upload(state.history),
                     rubbish = upload(std::vector<cl_uchar>(scratch_bytes(plan) + 16, 0xff));
    const std::vector<clfftBuffer> buffers{
        {points_(), offset_}, {centres(), 0}, {labels(), 0}, {status(), 0}, {history(), 0}};
    clfftArguments arguments = arguments_for(buffers);
    std::tie(arguments.firstStep, arguments.stepCount) = std::tie(first, count);
    arguments.scratch = {rubbish(), 16};
    require(clfftEnqueueOperator(plan, machine().queue(), &arguments, 0, nullptr, nullptr));
    return {download<Real>(centres), download<cl_int>(labels), download<cl_int>(status), download<Real>(history)};
  }

  ClusterState<Real> blank;
  OwnedPlan plan;

 private:
  static clfftKmeans completed(clfftKmeans kmeans, Count gap) {
    kmeans.precision = sizeof(Real) == sizeof(float) ? CLFFT_SINGLE : CLFFT_DOUBLE;
    kmeans.leading = kmeans.features + gap;
    return kmeans;
  }

  cl::Buffer points_;
  cl_ulong offset_;
};

template <class Real>
void check_pass(const PointCloud<Real>& cloud, const ClusterState<Real>& before, const ClusterState<Real>& after,
                int pass) {
  constexpr double epsilon = std::numeric_limits<Real>::epsilon();
  ASSERT_LT(cloud.label_error(before.centres, after.labels), 4 * epsilon) << "pass " << pass;
  EXPECT_LT(cloud.centre_error(before.centres, after.labels, after.centres), 4 * epsilon) << "pass " << pass;
  long double squares = 0;
  int changes = 0;
  for (std::size_t i = 0; i < cloud.count(); ++i) {
    changes += pass == 0 || after.labels[i] != before.labels[i] ? 1 : 0;
    for (std::size_t f = 0; f < cloud.features; ++f)
      squares +=
          std::pow(static_cast<long double>(cloud[i][f]) - before.centres[after.labels[i] * cloud.features + f], 2);
  }
  EXPECT_THAT(after.status, testing::ElementsAre(pass + 1, changes));
  EXPECT_LE(std::abs(after.history[pass] - squares), 30 * epsilon * squares);
}

// Far from the origin, where inner products would lose every digit. Each pass is judged by itself, and then the same
// bits must come of one run.
template <class Real>
void check_clustering(const clfftKmeans& kmeans, Pose pose, std::string_view method = "", Count gap = 0) {
  std::vector<Real> values = client::noise<Real>(0, kmeans.points * kmeans.features);
  for (Real& value : values) value += 3000;
  const PointCloud<Real> cloud{values, kmeans.features};
  const Clusterer<Real> clusterer(kmeans, values, pose, gap);
  SCOPED_TRACE(name_of(pose) + '\n' + description(clusterer.plan));
  EXPECT_THAT(description(clusterer.plan), testing::ContainsRegex(std::string(method) + ".*"));

  ClusterState<Real> state = clusterer.blank;
  const cl_ulong draws = kmeans.start == CLFFT_KMEANS_PLUS_PLUS ? kmeans.clusters : 0;
  for (cl_ulong step = 0; step < draws; step += 3)
    state = clusterer.after(state, step, std::min<cl_ulong>(3, draws - step));
  if (draws > 0) {
    EXPECT_EQ(state.centres, cloud.drawn_centres(kmeans.clusters, kmeans.seed));
  }
  for (int pass = 0; std::cmp_less(pass, kmeans.passes) && (pass == 0 || state.status[1] > 0); ++pass) {
    const ClusterState<Real> next = clusterer.after(state, draws + pass, 1);
    if (draws == 0 && pass == 0) std::copy_n(values.begin(), state.centres.size(), state.centres.begin());
    check_pass(cloud, state, next, pass);
    state = next;
  }
  EXPECT_TRUE(clusterer.after(clusterer.blank) == state);
}

constexpr clfftKmeansStart plus_plus = CLFFT_KMEANS_PLUS_PLUS;

TEST(Kmeans, FewFeatures) {
  check_clustering<float>(clustering_of(9001, 7, 9, plus_plus), Pose::real, "differences", 1);
}
TEST(Kmeans, ManyFeatures) { check_clustering<float>(clustering_of(700, 70, 150), Pose::real, "products.*sort"); }
TEST(Kmeans, DoublesInWideVectors) {
  check_clustering<double>(clustering_of(999, 18, 13, plus_plus), Pose::wide_cpu, "products.*while");
}
TEST(Kmeans, FewClustersOnAGpu) {
  check_clustering<float>(clustering_of(90001, 4, 3, plus_plus, 2), Pose::gpu, "local memory.*while");
}
TEST(Kmeans, RaggedDoublesOnAGpu) {
  check_clustering<double>(clustering_of(1000, 21, 11), Pose::gpu, "local memory.*while", 3);
}
TEST(Kmeans, ManyClustersOfFewFeaturesOnAGpu) {
  check_clustering<float>(clustering_of(3000, 2, 301), Pose::gpu, "local memory.*sort");
}
TEST(Kmeans, TilesOnAGpu) { check_clustering<float>(clustering_of(777, 24, 250), Pose::gpu, "128 centres in tiles"); }
TEST(Kmeans, RaggedTilesOnAGpu) {
  check_clustering<double>(clustering_of(600, 75, 5), Pose::gpu, "32 centres in tiles", 1);
}

TEST(Kmeans, ALargePassTakesSeveralLaunches) {
  for (const auto& [features, clusters, pose] :
       {std::tuple<cl_ulong, cl_ulong, Pose>{16, 512, Pose::gpu}, {32, 512, Pose::gpu}, {32, 128, Pose::wide_cpu}}) {
    const cl_ulong points = (cl_ulong{1} << 27) * info_of(pose).compute_units / (features * clusters) + 999;
    // Every point lies on a centre, which it must be given.
    const std::vector<double> centres = client::noise<double>(0, clusters * features);
    std::vector<double> values(points * features);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = centres[i % centres.size()];
    std::vector<cl_int> labels(points);
    for (std::size_t i = 0; i < points; ++i) labels[i] = static_cast<cl_int>(i % clusters);
    const Clusterer<double> clusterer(clustering_of(points, features, clusters), values, pose);
    EXPECT_THAT(description(clusterer.plan), testing::HasSubstr("launches: 2"));
    const ClusterState<double> found = clusterer.after(clusterer.blank, 0, 1);
    EXPECT_TRUE(found.labels == labels && found.centres == centres) << description(clusterer.plan);
  }
}

// Small whole numbers have exact distances and many ties. Some of the first points are equal, so clusters are empty.
TEST(Kmeans, GivesTiesToTheLowestCentreAndLeavesEmptyOnes) {
  for (const auto& [kmeans, pose] : {std::pair{clustering_of(700, 70, 150), Pose::real},
                                     {clustering_of(777, 24, 250), Pose::gpu},
                                     {clustering_of(3000, 2, 301), Pose::gpu}}) {
    std::vector<float> values = client::noise<float>(0, kmeans.points * kmeans.features);
    for (float& value : values) value = std::round(value);
    std::copy_n(&values[3 * kmeans.features], kmeans.features, &values[140 * kmeans.features]);
    const Clusterer<float> clusterer(kmeans, values, pose);
    const ClusterState<float> found = clusterer.after(clusterer.blank, 0, 1);
    ClusterState<float> expected = clusterer.blank;
    std::copy_n(values.begin(), expected.centres.size(), expected.centres.begin());
    PointCloud<float>{values, kmeans.features}.lloyd_pass(expected.centres, expected.labels, 1);
    EXPECT_EQ(found.labels, expected.labels);
    EXPECT_THAT(found.centres, testing::Pointwise(testing::FloatNear(1e-6), expected.centres));
  }
}

TEST(Kmeans, StopsAtTheThreshold) {
  clfftKmeans kmeans = clustering_of(6, 1, 2, CLFFT_KMEANS_GIVEN_CENTRES, 9);
  for (const auto& [threshold, passes, changes] : {std::tuple{0, 3, 0}, {2, 2, 2}, {6, 1, 6}}) {
    kmeans.threshold = threshold;
    Clusterer<float> clusterer(kmeans, {0, 1, 2, 10, 11, 12}, Pose::real);
    clusterer.blank.centres = {0, 1};
    const ClusterState<float> state = clusterer.after(clusterer.blank);
    EXPECT_THAT(state.status, testing::ElementsAre(passes, changes));
    EXPECT_THAT(std::span(state.history).subspan(passes), testing::Each(0));
  }
}

// After the first centre at 0, the points at 1 and 3 have weights of 1 and 9.
TEST(Kmeans, DrawsInProportionToTheSquaredDistance) {
  const std::vector<float> values{0, 1, 3};
  int first_at_zero = 0, second_at_one = 0;
  for (std::uint64_t seed = 0; seed < 9000; ++seed) {
    const std::vector<float> centres = PointCloud<float>{values, 1}.drawn_centres(2, seed);
    first_at_zero += centres[0] == 0 ? 1 : 0;
    second_at_one += centres[0] == 0 && centres[1] == 1 ? 1 : 0;
  }
  EXPECT_NEAR(first_at_zero, 3000, 150);
  EXPECT_NEAR(second_at_one, 300, 55);
}

TEST(Kmeans, TheChecksNoticeAWrongPass) {
  const std::vector<float> values{0, 1, 10, 11}, before{0, 10}, means{0.5, 10.5}, off{0.5, 10.501F};
  const std::vector<cl_int> right{0, 0, 1, 1}, wrong{0, 1, 1, 1}, outside{0, 0, 1, 2};
  const PointCloud<float> cloud{values, 1};
  EXPECT_EQ(cloud.label_error(before, right) + cloud.centre_error(before, right, means), 0);
  EXPECT_GT(cloud.label_error(before, wrong), 0.9);
  EXPECT_GT(cloud.label_error(before, outside), 1);
  EXPECT_GT(cloud.centre_error(before, right, off), 1e-5);
}

// Bytes stand for the features, and every other point is far from the rest.
TEST(Kmeans, ReadsPointsThroughItsPreCallback) {
  for (const auto& [features, pose] : {std::pair{5, Pose::real}, {5, Pose::gpu}, {70, Pose::gpu}}) {
    constexpr std::size_t points = 200;
    std::vector<cl_uchar> bytes(points * features);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = i / features % 2 * 200 + i / features % 4;
    const cl::Buffer data = upload(bytes), centres = upload(std::vector<float>(2UL * features));
    const cl::Buffer labels = upload(std::vector<cl_int>(points)), status = upload(std::vector<cl_int>(2));
    Kmeans plan(machine().context(), points, features, 2);
    assume(plan.handle(), pose);
    plan.set_callback(PRECALLBACK, {"widen", R"(float widen(__global void* bytes, uint i, __global void* data) {
                                                  return ((__global uchar*)bytes)[i]; })"});
    plan.run(machine().queue(), data(), centres(), labels(), status(), {}, 0, 6);
    const std::vector<cl_int> found = download<cl_int>(labels);
    const std::vector<float> means = download<float>(centres);
    for (std::size_t i = 0; i < points; ++i)
      ASSERT_FLOAT_EQ(means.at((found[i] + 1) * features - 1), i % 2 == 0 ? 1 : 202) << i;
    EXPECT_THAT(download<cl_int>(status), testing::ElementsAre(2, 0));
  }
}

TEST(Kmeans, KeepsLabelsInRangeWhateverThePoints) {
  for (const auto& [kmeans, pose] :
       {std::pair{clustering_of(700, 70, 150), Pose::real}, {clustering_of(777, 24, 250), Pose::gpu}}) {
    std::vector<float> values = client::noise<float>(0, kmeans.points * kmeans.features);
    std::tie(values[5], values[4000], values.back()) = std::tuple(INFINITY, NAN, -INFINITY);
    const Clusterer<float> clusterer(kmeans, values, pose);
    EXPECT_THAT(clusterer.after(clusterer.blank).labels,
                testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(static_cast<int>(kmeans.clusters)))));
  }
}

TEST(Kmeans, RefusesWithTheCause) {
  clfftPlanHandle plan = 0;
  const auto expect_refusal = [&](const clfftKmeans& kmeans, std::string_view words) {
    EXPECT_TRUE(refused(clfftCreateKmeansPlan(&plan, machine().context(), &kmeans), CLFFT_INVALID_ARG_VALUE, {words}));
  };
  expect_refusal(clustering_of(0, 2, 1), "points is 0");
  expect_refusal(clustering_of(5, 0, 1), "features is 0");
  expect_refusal(clustering_of(5, 2, 0), "clusters is 0");
  expect_refusal(clustering_of(5, 2, 6), "that of the points, 5");
  clfftKmeans overlapping = clustering_of(5, 2, 1);
  overlapping.leading = 1;
  expect_refusal(overlapping, "leading dimension");
}

TEST_P(DrawnDevice, Clusters) {
  const Count clusters = dice.size(8), points = clusters + dice.size(11) - 1, features = dice.size(7);
  clfftKmeans kmeans =
      clustering_of(points, features, clusters, clusters < 20 ? plus_plus : CLFFT_KMEANS_FIRST_POINTS, 2);
  kmeans.seed = dice.between(0, 1000);
  const auto check_in = drawn_precision() == CLFFT_SINGLE ? check_clustering<float> : check_clustering<double>;
  expect_right_or_refused([&] { check_in(kmeans, pose, "", dice.between(0, 1) * dice.between(1, 4)); });
}

}  // namespace
}  // namespace clfft::test
