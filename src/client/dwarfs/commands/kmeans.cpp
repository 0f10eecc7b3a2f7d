#include "references/kmeans.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "command_line/table_flags.hpp"
#include "dwarfs/checks/residuals.hpp"
#include "dwarfs/numbers.hpp"
#include "dwarfs/resumable.hpp"
#include "formats/points.hpp"
#include "formats/text.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

// All that the flags alone decide.
clfftKmeans kmeans_of(const Job& job) {
  constexpr std::size_t most_passes = 100'000'000;
  auto kmeans = blank<clfftKmeans>();
  const std::string init = lower_case(text_of(job.flags(), "init"));
  if (init != "plus" && init != "first") throw Error("--init is plus or first, not {}", excerpt(init));
  if (job.has("start") && job.has("init")) throw Error("--start gives the first centres, and does not go with --init");
  if (init == "first") kmeans.start = CLFFT_KMEANS_FIRST_POINTS;
  if (job.has("start")) kmeans.start = CLFFT_KMEANS_GIVEN_CENTRES;
  if (job.has("seed") && kmeans.start != CLFFT_KMEANS_PLUS_PLUS) throw Error("--seed goes only with --init plus");
  kmeans.clusters = positive_count(job.flags(), "clusters");
  kmeans.passes = positive_count(job.flags(), "iterations");
  if (kmeans.passes > most_passes) throw Error("--iterations is at most {}", most_passes);
  kmeans.threshold = count_of(job.flags(), "threshold");
  kmeans.seed = count_of(job.flags(), "seed");
  return kmeans;
}

// Of which the first column is no feature.
void drop_ids(Matrix& points) {
  if (points.columns() == 1) throw Error("{}: it has one column, so --id-column leaves no features", points.name);
  NpyArray& array = points.array;
  const std::size_t row_bytes = points.columns() * array.type.bytes;
  std::vector<std::byte> features;
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const auto kept = std::span(array.data).subspan(row * row_bytes, row_bytes).subspan(array.type.bytes);
    features.insert(features.end(), kept.begin(), kept.end());
  }
  array.data = std::move(features);
  --array.shape.back();
}

Matrix classic_points(Job& job) {
  const std::string path = job.files({"POINTS"})[0];
  TableOptions options = table_options(job.flags(), path);
  options.has_ids = job.has("id-column");
  Matrix points = with_progress("Reading", [&] {
    return job.has("binary") ? read_binary_points(path)
                             : read_matrix(path, Purpose::any, job.session().device.most_input_bytes(), options);
  });
  for (const std::string& note : points.notes) job.report().warn(note);
  return points;
}

Matrix input_points(Job& job) {
  for (const char* flag : {"binary", "id-column"})
    if (job.has(flag) && job.has("size")) throw Error("--{} does not go with --size", flag);
  const bool usual = !job.has("binary") && !job.has("id-column");
  Matrix points = usual ? std::move(inputs_or_noise(job, {"POINTS"})[0]) : classic_points(job);
  if (points.batch() > 1)
    throw Error("{}: the points must be one matrix with a row for each, and are {}", points.name, points.dimensions());
  if (job.has("id-column") && !points.without_ids) drop_ids(points);
  return points;
}

template <class Real>
class Lloyd {
 public:
  Lloyd(Job& job, const clfftKmeans& kmeans, const Matrix& points, const std::optional<Matrix>& start)
      : job_(&job), kmeans_(kmeans), points_(values_of<Real>(points, "kmeans")), pipeline_(job.session()) {
    kmeans_.precision = precision_of<Real>;
    if (start) start_ = values_of<Real>(*start, "kmeans");
    require_range(points.name);
    if (!job.has("id-column") && starts_with_ids())
      job.report().warn(points.name + ": its first column counts the rows; if it is no feature, give --id-column");
  }

  void run() {
    require_outputs();
    job_->report().say(
        fmt::format("{} clusters of {} points with {} features, in {} precision", kmeans_.clusters, kmeans_.points,
                    kmeans_.features, sizeof(Real) == sizeof(float) ? "single" : "double"),
        {{"shape", {kmeans_.points}}, {"type", "i4"}, {"clusters", kmeans_.clusters}, {"features", kmeans_.features}});
    const Buffer points = pipeline_.input(points_);
    if (kmeans_.start != CLFFT_KMEANS_GIVEN_CENTRES) start_.resize(kmeans_.clusters * kmeans_.features);
    buffers_ = {points, pipeline_.in_place(start_, centres_), pipeline_.output(labels_, kmeans_.points),
                pipeline_.output(status_, 2), pipeline_.output(history_, kmeans_.passes)};
    const OperatorPlan& plan = pipeline_.add(clfftCreateKmeansPlan, kmeans_, buffers_);
    job_->explain(pipeline_);
    std::ranges::copy(start_, centres_.begin());
    const std::string task =
        fmt::format("kmeans f{} {} {} {} {} {} {}", 8 * sizeof(Real), kmeans_.features, kmeans_.clusters,
                    static_cast<int>(kmeans_.start), kmeans_.seed, kmeans_.passes, kmeans_.threshold);
    Resumable work(*job_, {task, as_text(bytes_of(points_)), as_text(bytes_of(start_))}, plan.steps(),
                   {bytes_of(centres_), bytes_of(labels_), bytes_of(status_), bytes_of(history_)});
    iterate(work, plan);
    conclude();
    if (job_->has("verify")) verify(plan);
    job_->save({NpyArray::of({labels_.size()}, labels_)});
    job_->save({NpyArray::of({kmeans_.clusters, kmeans_.features}, centres_)}, "centres");
    job_->save({NpyArray::of({passes_}, std::vector(history_.begin(), history_.begin() + status_[0]))}, "history");
    work.forget();
    job_->profile(pipeline_,
                  {.work = 2 * static_cast<double>(points_.size()) * static_cast<double>(kmeans_.clusters * passes_),
                   .reference = "loops on the host",
                   .run_reference = [&] { cluster_on_host(); }});
  }

 private:
  [[nodiscard]] PointCloud<Real> cloud() const { return {points_, kmeans_.features}; }
  [[nodiscard]] std::size_t seeding_steps() const {
    return kmeans_.start == CLFFT_KMEANS_PLUS_PLUS ? kmeans_.clusters : 0;
  }

  // Squared distances must neither overflow, when they are all added up, nor vanish.
  void require_range(const std::string& name) const {
    double widest = 0;
    for (const std::vector<Real>* values : {&points_, &start_})
      for (std::size_t row = 0; row < values->size(); row += kmeans_.features)
        for (std::size_t f = 0; f < kmeans_.features; ++f)
          widest = std::max(widest, std::abs(double{(*values)[row + f]} - points_[f]));
    using Limits = std::numeric_limits<Real>;
    if (widest == 0 || (4 * widest * widest * static_cast<double>(points_.size()) < Limits::max() &&
                        widest * widest * Limits::epsilon() > Limits::min()))
      return;
    throw Error("{}: its features differ by up to {:.3g}, and squares of that size are out of range; {}", name, widest,
                sizeof(Real) == sizeof(float) ? "use --double" : "scale them");
  }

  [[nodiscard]] bool starts_with_ids() const {
    constexpr std::size_t fewest = 8, most = 1000;
    if (kmeans_.points < fewest || kmeans_.features == 1) return false;
    for (std::size_t row = 1; row < std::min<std::size_t>(kmeans_.points, most); ++row)
      if (cloud()[row][0] != cloud()[row - 1][0] + 1) return false;
    return true;
  }

  void require_outputs() const {
    const std::array flags{"output", "centres", "history", "checkpoint"};
    for (std::size_t i = 0; i < flags.size(); ++i)
      for (std::size_t j = 0; j < i; ++j) job_->require_distinct(flags[i], flags[j]);
    const auto require = [&](const char* flag, NpyType type, const std::vector<std::size_t>& shape) {
      if (job_->has(flag)) require_storable(text_of(job_->flags(), flag), type, shape);
    };
    require("output", {'i', sizeof(cl_int)}, {kmeans_.points});
    require("centres", real_type<Real>, {kmeans_.clusters, kmeans_.features});
    require("history", real_type<Real>, {kmeans_.passes});
  }

  void iterate(Resumable& work, const OperatorPlan& plan) {
    const Session& session = job_->session();
    session.write(buffers_[0], points_);
    session.write(buffers_[1], centres_);
    session.write(buffers_[2], labels_);
    session.write(buffers_[3], status_);
    session.write(buffers_[4], history_);
    const auto take = [&](std::size_t first, std::size_t count) {
      plan.enqueue(first, count);
      return first + count <= seeding_steps() ||
             std::cmp_greater(session.read<cl_int>(buffers_[3])[1], kmeans_.threshold);
    };
    work.run_in_strides("Clustering", take, [&] { pipeline_.download(); });
    pipeline_.download();
    passes_ = status_[0];
  }

  void conclude() {
    std::vector<std::size_t> sizes(kmeans_.clusters);
    double squares = 0;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      ++sizes.at(labels_[i]);
      for (std::size_t f = 0; f < kmeans_.features; ++f) {
        const double difference =
            double{points_[i * kmeans_.features + f]} - centres_[labels_[i] * kmeans_.features + f];
        squares += difference * difference;
      }
    }
    const bool converged = std::cmp_less_equal(status_[1], kmeans_.threshold);
    const double rmse = std::sqrt(squares / static_cast<double>(kmeans_.points));
    Report& report = job_->report();
    report.say(
        fmt::format("{} after pass {}; the sum of squared distances is {:.10g}, and the RMSE {:.8g}",
                    converged ? "Converged" : "Stopped", passes_, squares, rmse),
        {{"iterations", passes_}, {"converged", converged}, {"inertia", squares}, {"rmse", rmse}, {"sizes", sizes}});
    if (!converged) report.warn(fmt::format("the last pass still changed {} labels", status_[1]));
    if (const auto empty = std::ranges::count(sizes, 0); empty > 0)
      report.warn(fmt::format("there are no points in {} of the {} clusters", empty, kmeans_.clusters));
  }

  [[nodiscard]] std::vector<Real> first_centres() const {
    if (kmeans_.start == CLFFT_KMEANS_PLUS_PLUS) return cloud().drawn_centres(kmeans_.clusters, kmeans_.seed);
    if (kmeans_.start == CLFFT_KMEANS_GIVEN_CENTRES) return start_;
    return {points_.begin(), points_.begin() + std::ssize(start_)};
  }

  // The device gives the same bits again, so a second run that stops a pass short tells where the last one began.
  void verify(const OperatorPlan& plan) {
    const auto [labels, centres] = with_progress("Checking", [&] {
      const std::size_t steps = seeding_steps() + passes_ - 1;
      if (steps > 0) {
        job_->session().write(buffers_[1], start_);
        plan.enqueue(0, steps);
      }
      const std::vector<Real> before = steps > 0 ? job_->session().template read<Real>(buffers_[1]) : first_centres();
      return std::pair(cloud().label_error(before, labels_), cloud().centre_error(before, labels_, centres_));
    });
    job_->report().judge("labels", "max excess over the least distance / (sqrt(features) eps scale)",
                         labels / roundoff_of<Real>, residual_limit);
    job_->report().judge("centres", "max difference from the mean / (eps scale)", centres / roundoff_of<Real>,
                         residual_limit);
  }

  void cluster_on_host() const {
    std::vector<Real> centres = first_centres();
    std::vector<cl_int> labels(kmeans_.points);
    for (std::size_t pass = 0; pass < passes_; ++pass) cloud().lloyd_pass(centres, labels, host_threads());
  }

  Job* job_;
  clfftKmeans kmeans_;
  std::vector<Real> points_, start_, centres_, history_;
  std::vector<cl_int> labels_, status_;
  std::size_t passes_ = 0;
  Pipeline pipeline_;
  Buffers buffers_;
};

void run_kmeans(Job& job) {
  clfftKmeans kmeans = kmeans_of(job);
  const Matrix points = input_points(job);
  std::tie(kmeans.points, kmeans.features) = std::tuple(points.rows(), points.columns());
  std::optional<Matrix> start;
  if (job.has("start")) {
    start = job.read(text_of(job.flags(), "start"), Purpose::any);
    if (!job.has("clusters")) kmeans.clusters = start->rows();
    if (start->batch() > 1 || start->rows() != kmeans.clusters || start->columns() != kmeans.features)
      throw Error("{}: the centres must be {} x {}, and are {}", start->name, kmeans.clusters, kmeans.features,
                  start->dimensions());
  }
  if (kmeans.clusters > kmeans.points)
    throw Error("{}: it has {} points, which is too few for {} clusters", points.name, kmeans.points, kmeans.clusters);
  in_precision(job, {&points, 1}, [&]<class Real>(Real) { Lloyd<Real>(job, kmeans, points, start).run(); });
}

const Registered<Command> kmeans_command({
    .name = "kmeans",
    .arguments = "POINTS --clusters K [--centres FILE] -o LABELS.txt",
    .summary = "Clusters points by k-means, and can resume",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("clusters", count_value(5)->value_name("K"), "the number of clusters");
          add("init", text_value("HOW")->default_value("plus"),
              "the first centres: plus (k-means++) or first (points)");
          add("seed", count_value(0), "the seed of k-means++");
          add("start", text_value("FILE"), "read the first centres from here");
          add("iterations", count_value(501), "the most passes");
          add("threshold", count_value(0), "stop once a pass changes at most so many labels");
          add("id-column", "the first column is no feature, as in the classic text form");
          add("binary", "the points are in the classic binary form");
          add("centres", text_value("FILE"), "write the centres");
          add("history", text_value("FILE"), "write the sum of squared distances that each pass found");
          Resumable::add_options(add);
        },
    .run = run_kmeans,
    .file = "the points, one in each row: .npy, Matrix Market or rows of numbers",
    .output = "write the labels: .npy, .mtx, .csv, .tsv or .txt",
    .size = "generate N points of N features in place of the file",
    .reads_tables = true,
    .place = 110,
});

}  // namespace
}  // namespace clfft::client::dwarfs
