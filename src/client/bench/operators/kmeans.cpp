#include "references/kmeans.hpp"

#include "bench/operation.hpp"
#include "problems/noise.hpp"

namespace clfft::client::bench {
namespace {

// One pass over random points, from the first of them as centres.
class Kmeans : public Operation {
 public:
  // By default one problem that arithmetic bounds, and one that memory does.
  static Operations for_each_size(const Request& request) {
    request.require_precision_and_size();
    Words sizes{"1000000x128x1024", "10000000x16x8"};
    if (request.on_cpu) sizes = {"20000x128x1024", "1000000x16x8"};
    if (request.fields.size() > 2) sizes = {request.fields[2]};
    Operations operations;
    for (const std::string& size : sizes) operations.push_back(std::make_shared<Kmeans>(request, split(size, 'x')));
    return operations;
  }

  Kmeans(const Request& request, const Words& sizes) : Operation(request), scalar_bytes_(request.scalar_bytes()) {
    if (sizes.size() != 3) throw Error("the size of kmeans is POINTSxFEATURESxCLUSTERS, as in kmeans:f32:100000x16x8");
    points_ = number_in(sizes[0], 1, INT32_MAX, "the number of points");
    features_ = number_in(sizes[1], 1, CLFFT_KMEANS_MAX_FEATURES, "the number of features");
    clusters_ = number_in(sizes[2], 1, points_, "the number of clusters");
    name += fmt::format(":{}x{}x{}", points_, features_, clusters_);
    result_bytes = points_ * features_ * scalar_bytes_ / 2;  // A copy moves each byte twice.
    peers = {"loops"};
    constexpr std::size_t few_clusters = 32;
    if (clusters_ <= few_clusters)
      peers.emplace_back("copy");
    else
      flops = 2 * static_cast<double>(points_ * features_) * static_cast<double>(clusters_);
    wrong_above = 30 * (is_double ? 0x1p-53 : 0x1p-24);
  }

  void set_up(Operands& operands) override {
    centres_ = operands.output(clusters_ * features_ * scalar_bytes_);
    labels_ = operands.output(points_ * sizeof(cl_int));
    status_ = operands.output(2 * sizeof(cl_int));
    values_ = with_precision([&]<class Real>(Real) { return operands.input(noise<Real>(0, points_ * features_)); });
  }

  OperatorPlan plan(const Session& session) override {
    auto kmeans = blank<clfftKmeans>();
    std::tie(kmeans.points, kmeans.features, kmeans.clusters) = std::tie(points_, features_, clusters_);
    std::tie(kmeans.precision, kmeans.start, kmeans.passes) = std::tuple(precision(), CLFFT_KMEANS_FIRST_POINTS, 1);
    return {session, clfftCreateKmeansPlan, kmeans, buffers_of({values_, centres_, labels_, status_})};
  }

  void run_loops(unsigned threads) const override {
    centres_->copy(0, *values_, clusters_ * features_ * scalar_bytes_);
    with_precision([&]<class Real>(Real) {
      const PointCloud<Real> cloud{{pointer_to<Real>(values_), points_ * features_}, features_};
      cloud.lloyd_pass({pointer_to<Real>(centres_), clusters_ * features_}, {pointer_to<cl_int>(labels_), points_},
                       threads);
    });
  }

  // Of every centre, and of as many labels as the host can check in about a second.
  [[nodiscard]] double error() const override {
    return with_precision([&]<class Real>(Real) {
      const std::vector<Real> values = noise<Real>(0, points_ * features_);
      const PointCloud<Real> cloud{values, features_};
      const auto before = std::span(values).first(clusters_ * features_);
      const auto labels = download<cl_int>(labels_, points_);
      const auto stride = static_cast<std::size_t>(flops / 4e9) | 1U;
      return std::max(cloud.label_error(before, labels, stride),
                      cloud.centre_error(before, labels, download<Real>(centres_, before.size())));
    });
  }

 private:
  std::size_t scalar_bytes_, points_, features_, clusters_;
  Array values_, centres_, labels_, status_;
};

const Registered<Operator> kmeans_operator(
    {.name = "kmeans", .operations = Kmeans::for_each_size, .example = "kmeans:f32:100000x16x8", .place = 130});

}  // namespace
}  // namespace clfft::client::bench
