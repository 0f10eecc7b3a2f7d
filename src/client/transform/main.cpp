// clFFT-client: runs one transform, of random data or of a user's array, checks it against FFTW and times it.
#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "common/error.hpp"
#include "common/noise.hpp"
#include "common/npy.hpp"
#include "common/plan.hpp"
#include "common/profiling.hpp"
#include "common/sizes.hpp"
#include "transform/job.hpp"
#include "transform/report.hpp"

namespace clfft::client::transform {
namespace {

void forbid(const Flags& flags, std::initializer_list<const char*> names, const char* reason) {
  for (const char* name : names) {
    if (given(flags, name)) throw Error("--{} {}", name, reason);
  }
}

Job job_of(const Flags& flags, const Problem& problem, const Placement& placement) {
  return {.problem = problem,
          .placement = placement,
          .repeats = given(flags, "profile") ? repeats_of(flags) : 0,
          .tune = given(flags, "tune"),
          .explain = given(flags, "explain")};
}

// `keep` receives the result if it is right, before anything says so.
template <class Real, class Keep>
bool run_and_report(const Flags& flags, const Device& device, const Job& job,
                    const std::function<std::vector<Real>()>& source, const Keep& keep) {
  if (!given(flags, "json")) print_heading(device, job);
  const Setup setup(given(flags, "dumpKernels"));
  std::vector<Real> result;
  const Outcome outcome = run_job(Session(device), job, source, result);
  if (outcome.passed) keep(result);
  if (given(flags, "json")) {
    print_outcome_json(device, job, outcome);
  } else {
    print_outcome(job, outcome);
  }
  return outcome.passed;
}

// `letter` is the first of that side's stride flags.
SideRequest side_of(const Flags& flags, const std::string& layout_flag, const std::string& letter) {
  const std::size_t layout = count_of(flags, layout_flag);
  if (layout < CLFFT_COMPLEX_INTERLEAVED || layout >= ENDLAYOUT) throw Error("--{} is from 1 to 5", layout_flag);
  return {static_cast<clfftLayout>(layout),
          {count_of(flags, letter + "sX"), count_of(flags, letter + "sY"), count_of(flags, letter + "sZ")},
          count_of(flags, letter + "D")};
}

bool run_random(const Flags& flags, const Device& device) {
  forbid(flags, {"output", "axes", "single"}, "needs --input");
  const SideRequest input = side_of(flags, "inLayout", "i");
  SideRequest output = side_of(flags, "outLayout", "o");
  const bool in_place = !given(flags, "outPlace");
  const Kind from_complex = output.layout == CLFFT_REAL ? Kind::c2r : Kind::c2c;
  Problem problem = problem_of(flags, input.layout == CLFFT_REAL ? Kind::r2c : from_complex);
  problem.inverse = given(flags, "inv");
  if (in_place && problem.kind == Kind::c2c) output = {output.layout, input.strides, input.distance};

  const Job job = job_of(flags, problem, place(problem, input, output, in_place));
  return with_precision(problem, [&]<class Real>(Real) {
    return run_and_report<Real>(flags, device, job, [&] { return random_input<Real>(problem); }, [](const auto&) {});
  });
}

// The transform that numpy.fft would make of the array.
Problem array_problem(const Flags& flags, const NpyArray& array) {
  const std::string path = text_of(flags, "input");
  const std::vector<std::size_t>& shape = array.shape;
  if (shape.empty()) throw Error("{} holds a scalar, which has no axis to transform", path);
  if (array.data.empty()) throw Error("{} holds no elements: its shape is ({})", path, fmt::join(shape, ", "));
  const std::size_t rank = given(flags, "axes") ? count_of(flags, "axes") : shape.size();
  if (rank == 0 || rank > std::min<std::size_t>(shape.size(), CLFFT_MAX_AXES)) {
    throw Error("cannot transform {} axes of {}: it has {}, and --axes is from 1 to at most {}", rank, path,
                shape.size(), CLFFT_MAX_AXES);
  }
  const bool narrow = (array.type.kind == 'f' || array.type.is_complex()) && array.type.scalar_bytes() <= sizeof(float);
  return {.kind = array.type.is_complex() || given(flags, "inv") ? Kind::c2c : Kind::r2c,
          .is_double = given(flags, "double") || (!narrow && !given(flags, "single")),
          .lengths = {shape.rbegin(), shape.rbegin() + static_cast<std::ptrdiff_t>(rank)},
          .batch = checked_product(std::span(shape).first(shape.size() - rank)),
          .inverse = given(flags, "inv")};
}

template <class Real>
std::vector<Real> input_of(const Problem& problem, const NpyArray& array) {
  std::vector<Real> scalars = array.scalars<Real>();
  if (array.type.is_complex() || problem.kind == Kind::r2c) return scalars;
  std::vector<Real> pairs(2 * scalars.size());
  for (std::size_t i = 0; i < scalars.size(); ++i) pairs[2 * i] = scalars[i];
  return pairs;
}

double largest_finite(const NpyArray& array) {
  double largest = 0;
  for (const double value : array.scalars<double>()) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

bool run_array(const Flags& flags, const Device& device) {
  forbid(flags,
         {"lenX", "lenY", "lenZ", "batchSize", "inLayout", "outLayout", "isX", "isY", "isZ", "iD", "osX", "osY", "osZ",
          "oD"},
         "does not go with --input, whose array has its own shape and layout");
  if (given(flags, "double")) forbid(flags, {"single"}, "does not go with --double");
  const NpyArray array = read_npy(text_of(flags, "input"));
  const Problem problem = array_problem(flags, array);
  const double largest = largest_finite(array);
  if (!problem.is_double && largest != 0 && !std::isnormal(static_cast<float>(largest))) {
    throw Error("{}: its largest value, {}, is outside the range of single precision; use --double",
                text_of(flags, "input"), largest);
  }
  Job job = job_of(flags, problem, packed(problem));
  if (problem.inverse) job.scale = 1 / static_cast<double>(problem.points());

  std::vector<std::size_t> shape = array.shape;
  shape.back() = job.placement.output.extents[0];
  const std::string path = text_of(flags, "output");
  const bool passed = with_precision(problem, [&]<class Real>(Real) {
    const auto keep = [&](const std::vector<Real>& result) {
      if (given(flags, "output")) write_npy(path, {'c', 2 * sizeof(Real)}, shape, std::as_bytes(std::span(result)));
    };
    return run_and_report<Real>(flags, device, job, [&] { return input_of<Real>(problem, array); }, keep);
  });
  if (!passed && given(flags, "output")) {
    const bool overflows =
        !problem.is_double && std::isinf(static_cast<float>(largest) * static_cast<float>(problem.points()));
    throw Error("the check failed, so {} was not written{}", path, overflows ? "; sums this large need --double" : "");
  }
  return passed;
}

void add_stride_options(po::options_description& options, const std::string& letter, const std::string& side) {
  auto add = options.add_options();
  for (const std::string axis : {"X", "Y", "Z"}) {
    add(fmt::format("{}s{}", letter, axis).c_str(), count_value(axis == "X" ? 1 : 0),
        fmt::format("the {}'s stride along {} (0: packed)", side, axis).c_str());
  }
  add((letter + "D").c_str(), count_value(0), fmt::format("the distance between {}s (0: packed)", side).c_str());
}

Program describe() {
  Program program{.usage =
                      "Usage: clFFT-client [options]\n"
                      "Runs a transform of random data or of a .npy array, checks it against FFTW, and times it",
                  .options = po::options_description("Transform", help_columns),
                  .positional = {},
                  .run = [](const Flags& flags, const Device& device) {
                    return given(flags, "input") ? run_array(flags, device) : run_random(flags, device);
                  }};
  add_profiling_options(program.options, 1);
  auto add = program.options.add_options();
  add("explain", "print the plan and the time of its passes");
  add("inv", "transform backward");
  add("input", po::value<std::string>()->value_name("A.npy"), "transform this array, as numpy.fft does");
  add("output", po::value<std::string>()->value_name("B.npy"), "write its transform here");
  add("axes", count_value(), "transform only the last N axes of the array");
  add("single", "compute in single precision, whatever the array's type");
  add("outPlace,o", "transform out of place");
  add("inLayout", count_value(1),
      "1 complex interleaved, 2 complex planar, 3 Hermitian interleaved, 4 Hermitian planar, 5 real");
  add("outLayout", count_value(1), "the same for the output");
  add_stride_options(program.options, "i", "input");
  add_stride_options(program.options, "o", "output");
  return program;
}

}  // namespace
}  // namespace clfft::client::transform

int main(int argc, char** argv) { return clfft::client::run_program(argc, argv, clfft::client::transform::describe); }
