// clFFT-mpi-client: runs one distributed transform of random data, checks it against FFTW-MPI and times both.
#include <chrono>
#include <climits>
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "command_line/profiling.hpp"
#include "mpi/job.hpp"
#include "mpi/parts.hpp"
#include "plans/plan.hpp"
#include "references/reference.hpp"
#include "system/error.hpp"

namespace clfft::client::mpi {
namespace {

// MPI's array types, with which the check is made, count in int.
std::size_t small_count_of(const Flags& flags, const std::string& name) {
  if (count_of(flags, name) > INT_MAX) throw Error("--{} is at most {}", name, INT_MAX);
  return count_of(flags, name);
}

Job job_of(const Flags& flags) {
  const bool inverse = given(flags, "inv");
  Problem problem{.is_double = given(flags, "double"), .lengths = {}, .inverse = inverse};
  for (const char* name : {"lenX", "lenY", "lenZ"}) problem.lengths.push_back(small_count_of(flags, name));
  if (problem.lengths.back() == 1) problem.lengths.pop_back();
  if (given(flags, "real")) problem.kind = inverse ? Kind::c2r : Kind::r2c;

  Job job{.problem = problem, .repeats = given(flags, "profile") ? repeats_of(flags) : 0};
  clfftMpiProblem& descriptor = job.descriptor;
  if (given(flags, "outPlace")) descriptor.location = CLFFT_OUTOFPLACE;
  if (given(flags, "transposed")) descriptor.order = inverse ? CLFFT_MPI_TRANSPOSED_IN : CLFFT_MPI_TRANSPOSED_OUT;
  if (given(flags, "pencils") || given(flags, "ranksAlongY")) descriptor.split = CLFFT_MPI_PENCILS;
  descriptor.ranksAlongY = static_cast<cl_uint>(small_count_of(flags, "ranksAlongY"));
  descriptor.effort = given(flags, "tune") ? CLFFT_MEASURE : CLFFT_ESTIMATE;
  descriptor.chunkBytes = count_of(flags, "chunkBytes");
  return job;
}

// Unless one was named, the ranks of a host take turns at the devices that are like the best.
Device device_of_rank(const Flags& flags, const Device& best) {
  if (given(flags, "device")) return best;
  const cl::Platform platform(best.handle.getInfo<CL_DEVICE_PLATFORM>());
  cl_device_id chosen = nullptr;
  check_distributed(clfftMpiChooseDevice(MPI_COMM_WORLD, platform(), best.handle.getInfo<CL_DEVICE_TYPE>(), &chosen));
  std::vector<cl::Device> all;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &all);
  const auto found = std::ranges::find(all, chosen, &cl::Device::get);
  return {*found, best.platform, static_cast<std::size_t>(found - all.begin())};
}

void print_heading(const Device& device, const Job& job) {
  std::array<char, 256> own{};
  device.summary().copy(own.data(), own.size() - 1);
  std::vector<std::array<char, 256>> summaries(static_cast<std::size_t>(world_size()));
  MPI_Gather(own.data(), own.size(), MPI_CHAR, summaries.data(), own.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
  for (std::size_t rank = 0; rank < summaries.size(); ++rank)
    fmt::print("Device of rank {}: {}\n", rank, summaries[rank].data());
  fmt::print("Transform: {}, {}, {}, in {}{}\n", shape_name(job.problem),
             job.problem.backward() ? "backward" : "forward",
             job.descriptor.location == CLFFT_INPLACE ? "in place" : "out of place",
             job.descriptor.split == CLFFT_MPI_SLABS ? "slabs" : "pencils",
             job.descriptor.order == CLFFT_MPI_NATURAL ? "" : ", transposed");
  std::fflush(stdout);
}

void print_timing(const Problem& problem, const Timing& timing) {
  const auto print_split = [](const char* label, double computing, double staging, double exchange) {
    fmt::print("{}: computing {:.4g} ms, staging {:.4g} ms, exchange {:.4g} ms\n", label, computing * 1e3,
               staging * 1e3, exchange * 1e3);
  };
  fmt::print("{}", timing_lines("", problem, timing.whole));
  print_split("clFFT without overlap", timing.computing, timing.staging, timing.exchange);
  fmt::print("FFTW-MPI wall time: {:.6g} ms (threads: {}); clFFT is {:.3g} times as fast\n", timing.fftw_whole * 1e3,
             timing.fftw_threads, timing.fftw_whole / timing.whole);
  print_split("FFTW-MPI", timing.fftw_computing, 0, timing.fftw_exchange);
}

nlohmann::json record_of(const Job& job, const Outcome& outcome) {
  nlohmann::json record{{"ranks", world_size()},
                        {"pencils", job.descriptor.split == CLFFT_MPI_PENCILS},
                        {"transposed", job.descriptor.order != CLFFT_MPI_NATURAL},
                        {"in_place", job.descriptor.location == CLFFT_INPLACE},
                        {"error", outcome.error},
                        {"tolerance", tolerance(job.problem)}};
  if (const auto& timing = outcome.timing) {
    record.update({{"seconds", timing->whole},
                   {"gflops", job.problem.flops() / timing->whole / 1e9},
                   {"computing_seconds", timing->computing},
                   {"staging_seconds", timing->staging},
                   {"exchange_seconds", timing->exchange},
                   {"fftw_seconds", timing->fftw_whole},
                   {"fftw_computing_seconds", timing->fftw_computing},
                   {"fftw_exchange_seconds", timing->fftw_exchange},
                   {"fftw_threads", timing->fftw_threads}});
  }
  return record;
}

bool run_distributed(const Flags& flags, const Device& best) {
  const Job job = job_of(flags);
  const Device device = device_of_rank(flags, best);
  if (!given(flags, "json")) print_heading(device, job);
  const Setup setup;
  const Outcome outcome = run_job(Session(device), job);
  const bool passed = outcome.error <= tolerance(job.problem);
  if (given(flags, "json")) {
    nlohmann::json record = record_of(job, outcome);
    record["passed"] = passed;
    if (given(flags, "explain")) record["description"] = outcome.description;
    print_json(record, device, job.problem);
    return passed;
  }
  if (given(flags, "explain")) fmt::print("\nThe steps of rank 0:\n{}", outcome.description);
  if (outcome.timing) print_timing(job.problem, *outcome.timing);
  fmt::print("\nRelative L2 error against FFTW-MPI: {:.2e} (limit {:.0e}){}", outcome.error, tolerance(job.problem),
             verdict_lines("", passed));
  return passed;
}

Program describe() {
  Program program{.usage =
                      "Usage: mpirun -np N clFFT-mpi-client [options]\n"
                      "Runs a distributed transform of random data, checks it against FFTW-MPI, and times both",
                  .options = po::options_description("Transform", help_columns),
                  .positional = {},
                  .run = run_distributed};
  program.takes_cuda = false;
  auto add = program.options.add_options();
  add("lenX,x", count_value(256), "the length of the first axis");
  add("lenY,y", count_value(256), "the length of the second axis");
  add("lenZ,z", count_value(1), "the length of the third axis (1: the array is 2D)");
  add("profile,p", count_value(), "time this many repeats");
  add("double", "compute in double precision");
  add("real", "transform real data");
  add("inv", "transform backward");
  add("outPlace,o", "transform out of place");
  add("transposed", "leave the output transposed, or with --inv take the input so");
  add("pencils", "cut the array along Y as well as Z");
  add("ranksAlongY", count_value(0), "pencils, with so many ranks along Y (0: the library's choice)");
  add("chunkBytes", count_value(0), "transform about so much before sending it (0: the library's choice)");
  add("tune", "choose the local plans by timing a few");
  add("explain", "print the steps");
  add("json", "print the results as JSON");
  return program;
}

// An error that all ranks share is printed once. A rank that has failed alone finds that the others never come, since
// they wait for it in a collective, and so it ends them.
void end_together(MPI_Comm comm, const std::string& complaint) {
  constexpr std::chrono::seconds patience{5};
  const auto deadline = std::chrono::steady_clock::now() + patience;
  int speaker = complaint.empty() ? world_size() : world_rank();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, comm, &request);
  for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    if (!complaint.empty() && std::chrono::steady_clock::now() > deadline) {
      std::cerr << complaint << "(on rank " << world_rank() << ")\n";
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (speaker == world_rank()) std::cerr << complaint;
}

// Rank 0 alone has standard output.
int run_on_every_rank(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm at_the_end = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &at_the_end);
  if (world_rank() != 0 && std::freopen("/dev/null", "w", stdout) == nullptr) MPI_Abort(MPI_COMM_WORLD, 1);

  std::stringbuf complaint;
  std::streambuf* const errors = std::cerr.rdbuf(&complaint);
  const int status = run_program(argc, argv, describe);
  std::cerr.rdbuf(errors);
  end_together(at_the_end, complaint.str());
  MPI_Finalize();
  return status;
}

}  // namespace
}  // namespace clfft::client::mpi

int main(int argc, char** argv) { return clfft::client::mpi::run_on_every_rank(argc, argv); }
