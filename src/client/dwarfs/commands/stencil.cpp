#include "dwarfs/checks/definitions.hpp"
#include "dwarfs/checks/residuals.hpp"
#include "dwarfs/numbers.hpp"
#include "formats/text.hpp"
#include "system/error.hpp"

namespace clfft::client::dwarfs {
namespace {

constexpr std::size_t largest_radius = (std::size_t{1} << 30U) - 1;

clfftEdge edge_of(const Job& job) {
  const std::string name = lower_case(text_of(job.flags(), "edge"));
  if (name == "clamp") return CLFFT_EDGE_CLAMP;
  if (name == "zero") return CLFFT_EDGE_ZERO;
  if (name == "wrap") return CLFFT_EDGE_WRAP;
  throw Error("--edge is clamp, zero or wrap, not {}", excerpt(name));
}

// All that the flags alone decide.
clfftStencil stencil_of(const Job& job) {
  const std::size_t kinds = job.flags().count("box") + job.flags().count("box-sum") + job.flags().count("weights");
  if (kinds > 1 || (kinds == 0 && !job.has("size"))) throw Error("give one of --box R, --box-sum R and --weights W");
  auto stencil = blank<clfftStencil>();
  stencil.edge = edge_of(job);
  stencil.steps = positive_count(job.flags(), "steps");
  if (job.has("weights")) return stencil;
  const std::string flag = job.has("box-sum") ? "box-sum" : "box";
  stencil.kind = job.has("box-sum") ? CLFFT_BOX_SUM : CLFFT_BOX_MEAN;
  stencil.radiusY = stencil.radiusX = kinds == 0 ? 1 : count_of(job.flags(), flag);
  if (stencil.radiusX > largest_radius) throw Error("--{} is at most {}", flag, largest_radius);
  return stencil;
}

void require_centre(const Matrix& weights, const Matrix& image) {
  if (weights.is_vector() && !image.is_vector()) {
    throw Error("{}: it has one axis, which is ambiguous; save the weights as a row or as a column", weights.name);
  }
  if (weights.batch() > 1 || weights.rows() % 2 == 0 || weights.columns() % 2 == 0) {
    throw Error("{}: the weights must be one matrix with odd sides, to have a centre, and are {}", weights.name,
                weights.dimensions());
  }
}

template <class Real>
void filter(Job& job, clfftStencil stencil, std::span<const Matrix> inputs) {
  const Matrix& image = inputs[0];
  stencil.precision = precision_of<Real>;
  stencil.rows = image.rows();
  stencil.columns = image.columns();
  stencil.batch = image.batch();
  job.announce(
      fmt::format("Stencil of {} x {} on {}", 2 * stencil.radiusY + 1, 2 * stencil.radiusX + 1, image.dimensions()),
      real_type<Real>, image.array.shape);
  const std::vector<Real> pixels = values_of<Real>(image, job.has("verify") ? "--verify" : nullptr);
  const std::vector<Real> weights = inputs.size() > 1 ? values_of<Real>(inputs[1], "a stencil") : std::vector<Real>{};
  std::vector<Real> result;

  Pipeline pipeline(job.session());
  Buffers buffers{pipeline.input(pixels), pipeline.output(result, pixels.size())};
  if (!weights.empty()) buffers.push_back(pipeline.input(weights));
  pipeline.add(clfftCreateStencilPlan, stencil, buffers);
  job.explain(pipeline);
  pipeline.run();

  if (job.has("verify")) {
    const double ratio = with_progress("Checking", [&] { return stencil_ratio(stencil, pixels, weights, result); });
    job.report().judge("stencil", "max error / (steps sqrt(terms) eps scale)", ratio, residual_limit);
  }
  warn_of_overflow(job, result, {&pixels});
  job.save({.array = NpyArray::of(image.array.shape, result), .white = image.white});
  job.profile(pipeline,
              {.work = 2 * static_cast<double>(pixels.size() * sizeof(Real)) * static_cast<double>(stencil.steps),
               .unit = gigabytes_per_second,
               .reference = "loops on the host",
               .run_reference = [&] { (void)apply_stencil(stencil, pixels, weights); }});
}

void run_stencil(Job& job) {
  clfftStencil stencil = stencil_of(job);
  std::vector<Matrix> inputs = inputs_or_noise(job, {"IMAGE"});
  if (job.has("weights")) {
    const Matrix& weights = inputs.emplace_back(job.read(text_of(job.flags(), "weights"), Purpose::any));
    require_centre(weights, inputs[0]);
    stencil.radiusY = weights.rows() / 2;
    stencil.radiusX = weights.columns() / 2;
  }
  // The image alone decides the precision, as it does for SciPy.
  in_precision(job, std::span(inputs).first(1), [&]<class Real>(Real) {
    if (std::is_same_v<Real, float> && inputs.size() > 1) warn_of_underflow(job, inputs[1]);
    filter<Real>(job, stencil, inputs);
  });
}

const Registered<Command> stencil_command({
    .name = "stencil",
    .arguments = "IMAGE (--box R | --box-sum R | --weights W) -o OUT.npy",
    .summary = "Filters an image",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("box", count_value()->value_name("R"), "the mean over a square of side 2 R + 1");
          add("box-sum", count_value()->value_name("R"), "the sum over that square");
          add("weights", text_value("W"), "correlate with this matrix, whose sides are odd");
          add("edge", text_value("EDGE")->default_value("clamp"), "what lies outside: clamp, zero or wrap");
          add("steps", count_value(1), "apply the stencil this many times");
        },
    .run = run_stencil,
    .reads_tables = true,
    .place = 30,
});

}  // namespace
}  // namespace clfft::client::dwarfs
