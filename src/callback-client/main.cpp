// clFFT-callback-client: is it worth fusing? Runs the same work as separate kernels and as callbacks.
#include <array>
#include <cstdio>
#include <limits>
#include <nlohmann/json.hpp>

#include "command_line/profiling.hpp"
#include "pipeline.hpp"
#include "plans/plan.hpp"
#include "system/error.hpp"
#include "system/sizes.hpp"

namespace clfft::client::callbacks {
namespace {

struct Request {
  std::string scenario;
  Problem problem;
  std::optional<Snippet> pre;
  std::optional<Snippet> post;
};

std::optional<Snippet> snippet_of(const Flags& flags, const std::string& side) {
  if (given(flags, side)) return read_snippet(text_of(flags, side), text_of(flags, side + "-name"), side);
  if (given(flags, side + "-name")) throw Error("--{0}-name needs --{0}", side);
  return std::nullopt;
}

Kind kind_of(const Flags& flags, const std::string& scenario) {
  const std::size_t type = scenario == "magnitude" && !given(flags, "type") ? 2 : count_of(flags, "type");
  if (type < 1 || type > 3) throw Error("there is no type {}; -t is 1 (C2C), 2 (R2C) or 3 (C2R)", type);
  if (scenario == "magnitude" && type != 2) throw Error("the scenario magnitude is real forward: -t 2");
  if (scenario == "power" && type == 3) throw Error("the scenario power is forward: -t 1 or -t 2");
  return std::array{Kind::c2c, Kind::r2c, Kind::c2r}.at(type - 1);
}

Request request_of(const Flags& flags) {
  Request request{text_of(flags, "scenario"), {}, snippet_of(flags, "pre"), snippet_of(flags, "post")};
  if (request.pre || request.post) {
    if (given(flags, "scenario")) throw Error("--scenario does not go with --pre or --post");
    request.scenario = "user";
  } else if (request.scenario != "pad" && request.scenario != "magnitude" && request.scenario != "power") {
    throw Error("there is no scenario '{}'; the scenarios are pad, magnitude and power", request.scenario);
  }
  request.problem = problem_of(flags, kind_of(flags, request.scenario));
  return request;
}

// Before the host fills its memory with data that the device could not take.
void check_size(const Session& session, const Problem& problem) {
  session.require_room(checked_product(checked_product(problem.batch, problem.bins()), 2 * problem.scalar_bytes()));
  if (problem.batch * problem.points() > std::numeric_limits<cl_uint>::max()) {
    throw Error("a callback's offsets end at 2^32 - 1 (CLFFT_INVALID_BUFFER_SIZE)");
  }
}

template <class Real>
Scenario<Real> scenario_of(const Request& request) {
  if (request.scenario == "pad") return zero_padding<Real>(request.problem);
  if (request.scenario == "magnitude") return samples_to_magnitudes<Real>(request.problem);
  if (request.scenario == "power") return window_to_power<Real>(request.problem);
  return user_snippets<Real>(request.problem, request.pre, request.post);
}

bool passed(const Request& request, const Measurement& run) { return run.error <= tolerance(request.problem); }

void print_heading(const Device& device, const Request& request) {
  fmt::print("Device: {}\nScenario: {}, {}\n", device.summary(), request.scenario, shape_name(request.problem));
  if (request.pre) fmt::print("Pre-callback: {}\n", request.pre->name);
  if (request.post) fmt::print("Post-callback: {}\n", request.post->name);
  fmt::print("Running FFT for length {} and batch size {}\n", fmt::join(request.problem.lengths, "x"),
             request.problem.batch);
  std::fflush(stdout);
}

// Scripts read these labels: zero padding has those of clFFT's first callback client, and the rest those of its last.
void print_comparison(const Request& request, const Comparison& comparison) {
  const bool pad = request.scenario == "pad";
  const auto print_run = [&](const std::string& label, const Measurement& run, const char* against) {
    fmt::print("{}Relative L2 error against {}: {:.2e}{}", timing_lines(label, request.problem, run.seconds), against,
               run.error, verdict_lines(pad ? "" : label, passed(request, run)));
  };
  print_run(pad ? "Separate Pre-process Kernel" : "Separate Pre and Post process kernels", comparison.separate, "FFTW");
  print_run(pad ? "with clFFT Pre-callback" : "with clFFT Callback", comparison.fused,
            request.scenario == "user" ? "the separate kernels" : "FFTW");
  fmt::print("\nSpeed-up from callbacks: {:.3g}\n", comparison.separate.seconds / comparison.fused.seconds);
}

void print_comparison_json(const Device& device, const Request& request, const Comparison& comparison) {
  const auto run_json = [&](const Measurement& run) {
    return nlohmann::json{{"seconds", run.seconds},
                          {"gflops", request.problem.flops() / run.seconds / 1e9},
                          {"error", run.error},
                          {"passed", passed(request, run)}};
  };
  print_json({{"scenario", request.scenario},
              {"tolerance", tolerance(request.problem)},
              {"separate", run_json(comparison.separate)},
              {"fused", run_json(comparison.fused)},
              {"speed_up", comparison.separate.seconds / comparison.fused.seconds}},
             device, request.problem);
}

bool run(const Flags& flags, const Device& device) {
  const Request request = request_of(flags);
  if (request.problem.is_double) device.require_double();
  if (!given(flags, "json")) print_heading(device, request);
  const Setup setup(given(flags, "dumpKernels"));
  const Session session(device);
  check_size(session, request.problem);
  const Comparison comparison = with_precision(request.problem, [&]<class Real>(Real) {
    return compare(session, scenario_of<Real>(request), repeats_of(flags), given(flags, "tune"));
  });
  if (given(flags, "json")) {
    print_comparison_json(device, request, comparison);
  } else {
    print_comparison(request, comparison);
  }
  return passed(request, comparison.separate) && passed(request, comparison.fused);
}

Program describe() {
  Program program{.usage =
                      "Usage: clFFT-callback-client [options]\n"
                      "Runs work around a transform as separate kernels and as callbacks, and checks and times both",
                  .options = po::options_description("Transform", help_columns),
                  .positional = {},
                  .run = run};
  add_profiling_options(program.options, 10);
  const auto text = [](const char* name) { return po::value<std::string>()->value_name(name); };
  auto add = program.options.add_options();
  add("type,t", count_value(1), "1 complex, 2 real forward, 3 real backward");
  add("scenario", text("NAME")->default_value("pad"),
      "pad (zero padding), magnitude (24-bit samples to magnitudes) or power (a window to a power spectrum)");
  add("pre", text("FILE.cl"), "profile your own pre-callback");
  add("post", text("FILE.cl"), "profile your own post-callback");
  add("pre-name", text("NAME"), "its function (default: pre, or else the file's last)");
  add("post-name", text("NAME"), "its function (default: post, or else the file's last)");
  return program;
}

}  // namespace
}  // namespace clfft::client::callbacks

int main(int argc, char** argv) { return clfft::client::run_program(argc, argv, clfft::client::callbacks::describe); }
