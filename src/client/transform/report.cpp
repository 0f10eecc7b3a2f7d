#include "transform/report.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "command_line/profiling.hpp"

namespace clfft::client::transform {

namespace {

// As a shape is written, with what stands in place of a Fourier transform for its kind.
std::string job_shape(const Job& job) {
  std::string name = shape_name(job.problem);
  if (job.stages.filters) name.replace(0, 3, "convolution");
  if (const auto& kind = job.stages.trig)
    name.replace(0, 3, fmt::format("{}{}", *kind < CLFFT_DST_I ? "dct" : "dst", (*kind - CLFFT_DCT_I) % 4 + 1));
  return name;
}

void print_stages(const Stages& stages) {
  if (const auto& filters = stages.filters)
    fmt::print("Filters: {} of {}\n", filters->count, fmt::join(filters->lengths, "x"));
  if (const auto& frames = stages.frames)
    fmt::print("Frames: {}, {} apart, over {} samples\n", frames->count, frames->hop, frames->samples);
}

void print_timing(const Job& job, const Timing& timing) {
  if (job.stages.any()) return fmt::print("\nExecution wall time: {:.6g} ms\n", timing.seconds * 1e3);
  fmt::print("{}Execution bandwidth: {:.6g} GB/s\n", timing_lines("", job.problem, timing.seconds),
             job.problem.traffic_bytes() / timing.seconds / 1e9);
  fmt::print("FFTW wall time: {:.6g} ms (threads: {}); clFFT is {:.3g} times as fast\n", timing.fftw_seconds * 1e3,
             timing.fftw_threads, timing.fftw_seconds / timing.seconds);
}

void print_verdict(const Job& job, std::optional<double> error, bool passed) {
  if (error) {
    fmt::print("\nRelative L2 error against FFTW: {:.2e} (limit {:.0e}){}", *error, tolerance_of(job),
               verdict_lines("", passed));
  } else {
    fmt::print("\nNot checked: the input holds a NaN or an infinity.\n");
  }
}

nlohmann::json verdict_record(const Job& job, std::optional<double> error, bool passed) {
  nlohmann::json record{{"shape", job_shape(job)},
                        {"in_place", job.placement.in_place},
                        {"error", nullptr},
                        {"passed", nullptr},
                        {"tolerance", tolerance_of(job)}};
  if (error) record.update({{"error", *error}, {"passed", passed}});
  return record;
}

}  // namespace

void print_heading(const std::vector<Device>& devices, const Job& job) {
  for (const Device& device : devices) fmt::print("Device: {}\n", device.summary());
  fmt::print("Transform: {}, batch {}, {}, {}\n", job_shape(job), job.problem.batch,
             job.problem.backward() ? "backward" : "forward", job.placement.in_place ? "in place" : "out of place");
  print_stages(job.stages);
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
  if (outcome.timing) print_timing(job, *outcome.timing);
  print_verdict(job, outcome.error, outcome.passed);
}

void print_outcome(const Job& job, const StreamOutcome& outcome) {
  fmt::print("Streamed from the host; {} of the transforms were checked\n", outcome.checked);
  if (job.repeats > 0) {
    fmt::print("{}Transfers alone: {:.6g} ms; streaming takes {:.3g} times as long\n",
               timing_lines("", job.problem, outcome.seconds), outcome.transfer_seconds * 1e3,
               outcome.seconds / outcome.transfer_seconds);
  }
  print_verdict(job, outcome.error, outcome.passed);
}

void print_outcome_json(const std::vector<Device>& devices, const Job& job, const StreamOutcome& outcome) {
  nlohmann::json record = verdict_record(job, outcome.error, outcome.passed);
  record["checked"] = outcome.checked;
  for (const Device& device : devices) record["devices"].push_back(device.name());
  if (job.repeats > 0) record.update({{"seconds", outcome.seconds}, {"transfer_seconds", outcome.transfer_seconds}});
  print_json(record, devices.front(), job.problem);
}

void print_outcome_json(const Device& device, const Job& job, const Outcome& outcome) {
  nlohmann::json record = verdict_record(job, outcome.error, outcome.passed);
  record.update(
      {{"bake_seconds", outcome.bake_seconds}, {"passes", outcome.passes}, {"scratch_bytes", outcome.scratch_bytes}});
  if (job.explain) record.update({{"description", outcome.description}, {"pass_seconds", outcome.pass_seconds}});
  if (outcome.timing) record["seconds"] = outcome.timing->seconds;
  if (const auto& timing = outcome.timing; timing && !job.stages.any()) {
    record.update({{"gflops", job.problem.flops() / timing->seconds / 1e9},
                   {"gigabytes_per_second", job.problem.traffic_bytes() / timing->seconds / 1e9},
                   {"fftw_seconds", timing->fftw_seconds},
                   {"fftw_threads", timing->fftw_threads}});
  }
  print_json(record, device, job.problem);
}

}  // namespace clfft::client::transform
