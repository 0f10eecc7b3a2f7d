// clFFT-client: runs one transform, of random data or of a user's array, checks it against FFTW and times it.
#include <initializer_list>

#include "command_line/profiling.hpp"
#include "command_line/progress.hpp"
#include "plans/plan.hpp"
#include "problems/noise.hpp"
#include "system/error.hpp"
#include "transform/arrays.hpp"
#include "transform/job.hpp"
#include "transform/report.hpp"

namespace clfft::client::transform {
namespace {

const std::initializer_list<const char*> layout_flags{"inLayout", "outLayout", "isX", "isY", "isZ",
                                                      "iD",       "osX",       "osY", "osZ", "oD"};

Job with_effort(Job job, const Flags& flags) {
  job.repeats = given(flags, "profile") ? repeats_of(flags) : 0;
  job.tune = given(flags, "tune");
  job.explain = given(flags, "explain");
  return job;
}

// `keep` receives the result if it is right, before anything says so.
template <class Real, class Keep>
bool run_and_report(const Flags& flags, const Device& device, const Job& job,
                    const std::function<std::vector<Real>()>& source, const Keep& keep) {
  if (!given(flags, "json")) print_heading({device}, job);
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

bool stream_and_report(const Flags& flags, const Device& best, const Job& job,
                       const std::function<void(Streamer&)>& feed) {
  forbid(flags, {"explain", "cuda"}, "does not go with a batch that is streamed");
  const std::vector<Device> devices =
      given(flags, "devices") ? choose_devices(text_of(flags, "devices")) : std::vector{best};
  if (!given(flags, "json")) print_heading(devices, job);
  const Setup setup(given(flags, "dumpKernels"));
  Streamer streamer(devices, job);
  feed(streamer);
  if (given(flags, "json")) {
    print_outcome_json(devices, job, streamer.outcome());
  } else {
    print_outcome(job, streamer.outcome());
  }
  return streamer.outcome().passed;
}

bool stream_random(const Flags& flags, const Device& device) {
  forbid(flags, layout_flags, "does not go with --devices, which streams a packed complex batch");
  Problem problem = problem_of(flags, Kind::c2c);
  problem.inverse = given(flags, "inv");
  const Job job = with_effort({problem, packed(problem)}, flags);
  return stream_and_report(flags, device, job, [&](Streamer& streamer) {
    with_precision(problem, [&]<class Real>(Real) {
      const std::vector<Real> input = random_input<Real>(problem);
      std::vector<Real> output;
      Progress progress("Transforming", problem.batch);
      streamer.transform(input, output, [&](cl_ulong done, cl_ulong) { progress.advance_to(done); });
      if (job.repeats > 0) streamer.time(std::as_bytes(std::span(input)), std::as_writable_bytes(std::span(output)));
    });
  });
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
  const po::options_description needing_input = array_options();
  for (const auto& option : needing_input.options()) forbid(flags, {option->long_name().c_str()}, "needs --input");
  if (given(flags, "devices")) return stream_random(flags, device);
  const SideRequest input = side_of(flags, "inLayout", "i");
  SideRequest output = side_of(flags, "outLayout", "o");
  const bool in_place = !given(flags, "outPlace");
  const Kind from_complex = output.layout == CLFFT_REAL ? Kind::c2r : Kind::c2c;
  Problem problem = problem_of(flags, input.layout == CLFFT_REAL ? Kind::r2c : from_complex);
  problem.inverse = given(flags, "inv");
  if (in_place && problem.kind == Kind::c2c) output = {output.layout, input.strides, input.distance};

  const Job job = with_effort({problem, place(problem, input, output, in_place)}, flags);
  return with_precision(problem, [&]<class Real>(Real) {
    return run_and_report<Real>(flags, device, job, [&] { return random_input<Real>(problem); }, [](const auto&) {});
  });
}

bool run_array(const Flags& flags, const Device& device) {
  forbid(flags, {"lenY", "lenZ", "batchSize"}, "does not go with --input, whose array has its own shape");
  forbid(flags, layout_flags, "does not go with --input, whose array has its own layout");
  require_consistent(flags);
  UserArray array(flags, device.most_input_bytes());
  const Job job = with_effort(array.job(), flags);
  const Problem& problem = job.problem;
  const bool has_bank = job.stages.filters && job.stages.filters->count > 1;
  if (has_bank) forbid(flags, {"devices"}, "does not go with a filter for each item");

  const bool passed = with_precision(problem, [&]<class Real>(Real) {
    if (given(flags, "devices") || (problem.batch > 1 && !has_bank && !fits(device, job))) {
      forbid(flags, {"profile"}, "cannot time an array that is streamed from its file");
      return stream_and_report(flags, device, job, [&](Streamer& streamer) { array.stream<Real>(streamer); });
    }
    std::vector<Real> input = array.read<Real>();
    return run_and_report<Real>(
        flags, device, job, [&] { return std::move(input); },
        [&](const std::vector<Real>& result) { array.write(result); });
  });
  if (!passed) array.explain_failed_check();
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
                      "Runs a transform of random data or of a file, checks it against FFTW, and times it",
                  .options = po::options_description("Transform", help_columns),
                  .positional = {},
                  .run =
                      [](const Flags& flags, const Device& device) {
                        if (given(flags, "devices"))
                          forbid(flags, {"gpu", "cpu", "all", "platform", "device"}, "does not go with --devices");
                        return given(flags, "input") ? run_array(flags, device) : run_random(flags, device);
                      },
                  .abbreviations = {{"--h", "--help"}, {"--s", "--single"}}};
  add_profiling_options(program.options, 1);
  auto add = program.options.add_options();
  add("explain", "print the plan and the time of its passes");
  add("inv", "transform backward");
  add("input", po::value<std::string>()->value_name("FILE"),
      "transform this .npy array, recording, image or table, as numpy.fft does");
  add("devices", po::value<std::string>()->value_name("LIST"),
      "stream the batch through these devices: all, or pairs PLATFORM:DEVICE such as 1:0,0:0");
  add("outPlace,o", "transform out of place");
  add("inLayout", count_value(1),
      "1 complex interleaved, 2 complex planar, 3 Hermitian interleaved, 4 Hermitian planar, 5 real");
  add("outLayout", count_value(1), "the same for the output");
  add_stride_options(program.options, "i", "input");
  add_stride_options(program.options, "o", "output");
  program.options.add(array_options());
  return program;
}

}  // namespace
}  // namespace clfft::client::transform

int main(int argc, char** argv) { return clfft::client::run_program(argc, argv, clfft::client::transform::describe); }
