#include "references/srad.hpp"

#include <cmath>
#include <limits>
#include <tuple>

#include "dwarfs/checks/residuals.hpp"
#include "dwarfs/numbers.hpp"
#include "dwarfs/resumable.hpp"
#include "formats/text.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

void set_region(clfftSrad& srad, const std::string& text) {
  std::vector<std::size_t> ends;
  const std::vector<std::string_view> words = split_words(text, ", ");
  for (const std::string_view word : words)
    if (const auto end = to_count(word)) ends.push_back(*end);
  if (words.size() != 4 || ends.size() != 4 || ends[0] > ends[1] || ends[2] > ends[3])
    throw Error("--region is the first and last row and the first and last column, as in 0,31,0,31, not {}",
                excerpt(text));
  if (ends[1] >= srad.rows || ends[3] >= srad.columns)
    throw Error("--region {} is outside the image, whose rows are 0 to {} and whose columns are 0 to {}", text,
                srad.rows - 1, srad.columns - 1);
  std::tie(srad.regionTop, srad.regionRows) = std::tuple(ends[0], ends[1] - ends[0] + 1);
  std::tie(srad.regionLeft, srad.regionColumns) = std::tuple(ends[2], ends[3] - ends[2] + 1);
}

// Between a file's pixels and J, which is what diffuses.
class Exposure {
 public:
  Exposure(const Job& job, const Matrix& image) : linear_(job.has("linear")), maxval_(image.white) {
    const NpyType type = image.array.type;
    if (maxval_ == 0 && type.kind == 'u' && type.bytes <= 2) maxval_ = (1U << (8 * type.bytes)) - 1;
    white_ = job.has("white") ? job.flags()["white"].as<double>() : std::max(maxval_, 1U);
    if (linear_ && job.has("white")) throw Error("--white does not go with --linear");
    if (!std::isfinite(white_) || white_ <= 0) throw Error("--white is {}, and must be above 0", white_);
  }

  template <class Real>
  [[nodiscard]] std::vector<Real> intensities(Job& job, const Matrix& image) const {
    std::vector<Real> values = values_of<Real>(image, "srad");
    const auto [least, most] = std::ranges::minmax(values);
    // The kernels square J.
    const double limit = std::sqrt(std::numeric_limits<Real>::max()) / 1000;
    if (linear_) {
      if (least >= 1 / limit && most <= limit) return values;
      throw Error("{}: with --linear the pixels must be from {:.0e} to {:.0e}, and they are from {} to {}", image.name,
                  1 / limit, limit, least, most);
    }
    if (!job.has("size") && (least < 0 || most > white_)) {
      const std::string cause = fmt::format(
          "{}: its pixels are from {} to {}, and are expected from 0 to {}; give the value of white with --white, or "
          "--linear if they need no exponential",
          image.name, least, most, white_);
      if (std::max(-least, most) / white_ > std::log(limit)) throw Error("{}", cause);
      job.report().warn(cause);
    }
    for (Real& value : values) value = static_cast<Real>(std::exp(value / white_));
    return values;
  }

  template <class Real>
  [[nodiscard]] Matrix picture(const std::vector<std::size_t>& shape, std::vector<Real> values) const {
    if (linear_) return {.array = NpyArray::of(shape, values), .white = maxval_};
    const unsigned maxval = maxval_ > 0 ? maxval_ : 255;
    const double scale = maxval_ > 0 ? white_ : maxval;
    for (Real& value : values) value = static_cast<Real>(std::log(value) * scale);
    return {.array = NpyArray::of(shape, values), .white = maxval};
  }

 private:
  bool linear_;
  unsigned maxval_;  // or 0, if the file has none
  double white_;
};

template <class Real>
void warn_of_flat_region(Job& job, const clfftSrad& srad, const std::vector<Real>& images) {
  for (std::size_t i = 0; i < srad.batch; ++i) {
    if (speckle_of(srad, part(images, i, srad.batch)) > 0) continue;
    return job.report().warn(fmt::format("the region{} is flat, so there is no speckle to remove and nothing changes",
                                         srad.batch > 1 ? fmt::format(" of image {}", i) : ""));
  }
}

template <class Real>
void despeckle(Job& job, clfftSrad srad, const Matrix& image) {
  srad.precision = precision_of<Real>;
  const Exposure exposure(job, image);
  job.announce(fmt::format("{} iterations of diffusion on {}", srad.iterations, image.dimensions()), real_type<Real>,
               image.array.shape);
  std::vector<Real> start = exposure.intensities<Real>(job, image), result;
  warn_of_flat_region(job, srad, start);

  Pipeline pipeline(job.session());
  const Buffer buffer = pipeline.in_place(start, result);
  const OperatorPlan& plan = pipeline.add(clfftCreateSradPlan, srad, {buffer, buffer});
  job.explain(pipeline);
  const std::string task =
      fmt::format("srad f{} {} {} {} {} {} {} {} {}", 8 * sizeof(Real), srad.rows, srad.columns, srad.iterations,
                  srad.lambda, srad.regionTop, srad.regionLeft, srad.regionRows, srad.regionColumns);
  std::ranges::copy(start, result.begin());
  Resumable work(job, {task, as_text(bytes_of(start))}, srad.iterations, {bytes_of(result)});
  job.session().write(buffer, result);
  const auto take = [&](std::size_t first, std::size_t count) {
    plan.enqueue(first, count);
    return true;
  };
  work.run_in_strides("Diffusing", take, [&] { pipeline.download(); });

  if (job.has("verify")) {
    std::vector<double> expected(start.begin(), start.end());
    with_progress("Checking", [&] { diffuse_on_host<double>(srad, expected, host_threads()); });
    const double bound = static_cast<double>(srad.iterations) * roundoff_of<Real>;
    job.report().judge("image", "max relative error / (iterations eps)", pixel_error<Real>(result, expected) / bound,
                       residual_limit);
  }
  const std::string extension = extension_of(text_of(job.flags(), "output"));
  const bool as_picture = extension == ".pgm" || extension == ".png";
  job.save(as_picture ? exposure.picture(image.array.shape, result) : Matrix{NpyArray::of(image.array.shape, result)});
  work.forget();
  std::vector<Real> spare;
  job.profile(pipeline, {.work = 2.0 * sizeof(Real) * static_cast<double>(start.size() * srad.iterations),
                         .unit = gigabytes_per_second,
                         .reference = "loops on the host",
                         .run_reference = [&] { diffuse_on_host<Real>(srad, spare, host_threads()); },
                         .restore = [&] { spare = start; }});
}

void run_srad(Job& job) {
  auto srad = blank<clfftSrad>();
  srad.iterations = positive_count(job.flags(), "iterations");
  srad.lambda = job.flags()["lambda"].as<double>();
  if (job.has("size") && job.has("linear")) throw Error("--linear does not go with --size");
  const std::vector<Matrix> inputs = inputs_or_noise(job, {"IMAGE"});
  const Matrix& image = inputs[0];
  std::tie(srad.rows, srad.columns, srad.batch) = std::tuple(image.rows(), image.columns(), image.batch());
  if (job.has("region")) set_region(srad, text_of(job.flags(), "region"));
  in_precision(job, inputs, [&]<class Real>(Real) { despeckle<Real>(job, srad, image); });
}

const Registered<Command> srad_command({
    .name = "srad",
    .arguments = "IMAGE [--iterations N] [--lambda L] [--region R1,R2,C1,C2] -o OUT.pgm",
    .summary = "Smooths the speckle of an image and keeps its edges, and can resume",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("iterations", count_value(100), "the steps of diffusion");
          add("lambda", po::value<double>()->value_name("L")->default_value(0.5), "the length of each, up to 1");
          add("region", text_value("R1,R2,C1,C2"), "the first and last row and column of a part with only speckle");
          add("white", po::value<double>()->value_name("W"), "J is exp(pixel / W); by default an image's white, or 1");
          add("linear", "the pixels are J itself");
          Resumable::add_options(add);
        },
    .run = run_srad,
    .output = "write J: .npy, .mtx, .csv, .tsv, .txt or .tif; or its logarithm as an image: .pgm or .png",
    .reads_tables = true,
    .place = 120,
});

}  // namespace
}  // namespace clfft::client::dwarfs
