#include "transform/report.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "common/profiling.hpp"
#include "common/reference.hpp"

namespace clfft::client::transform {

void print_heading(const Device& device, const Job& job) {
  fmt::print("Device: {}\nTransform: {}, batch {}, {}, {}\n", device.summary(), shape_name(job.problem),
             job.problem.batch, job.problem.backward() ? "backward" : "forward",
             job.placement.in_place ? "in place" : "out of place");
  std::fflush(stdout);
}

// Scripts take the last line with "gflops" in it for the speed, so no later line may have that word.
void print_outcome(const Job& job, const Outcome& outcome) {
  if (job.explain) {
    fmt::print("\n{}\nBaked in {:.0f} ms; scratch: {} bytes\n", outcome.description, outcome.bake_seconds * 1e3,
               outcome.scratch_bytes);
    for (std::size_t pass = 0; pass < outcome.pass_seconds.size(); ++pass) {
      fmt::print("Time of pass {}: {:.6g} ms\n", pass + 1, outcome.pass_seconds[pass] * 1e3);
    }
  }
  if (const auto& timing = outcome.timing) {
    fmt::print("{}Execution bandwidth: {:.6g} GB/s\n", timing_lines("", job.problem, timing->seconds),
               job.problem.traffic_bytes() / timing->seconds / 1e9);
    fmt::print("FFTW wall time: {:.6g} ms (threads: {}); clFFT is {:.3g} times as fast\n", timing->fftw_seconds * 1e3,
               timing->fftw_threads, timing->fftw_seconds / timing->seconds);
  }
  if (outcome.error) {
    fmt::print("\nRelative L2 error against FFTW: {:.2e} (limit {:.0e}){}", *outcome.error, tolerance(job.problem),
               verdict_lines("", outcome.passed));
  } else {
    fmt::print("\nNot checked: the input holds a NaN or an infinity.\n");
  }
}

void print_outcome_json(const Device& device, const Job& job, const Outcome& outcome) {
  nlohmann::json record{{"in_place", job.placement.in_place},
                        {"error", nullptr},
                        {"passed", nullptr},
                        {"tolerance", tolerance(job.problem)},
                        {"bake_seconds", outcome.bake_seconds},
                        {"passes", outcome.passes},
                        {"scratch_bytes", outcome.scratch_bytes}};
  if (outcome.error) record.update({{"error", *outcome.error}, {"passed", outcome.passed}});
  if (job.explain) record.update({{"description", outcome.description}, {"pass_seconds", outcome.pass_seconds}});
  if (const auto& timing = outcome.timing) {
    record.update({{"seconds", timing->seconds},
                   {"gflops", job.problem.flops() / timing->seconds / 1e9},
                   {"gigabytes_per_second", job.problem.traffic_bytes() / timing->seconds / 1e9},
                   {"fftw_seconds", timing->fftw_seconds},
                   {"fftw_threads", timing->fftw_threads}});
  }
  print_json(record, device, job.problem);
}

}  // namespace clfft::client::transform
