#pragma once

#include <clFFT.mpi.h>

#include <optional>
#include <string>

#include "opencl/session.hpp"
#include "problems/problem.hpp"

namespace clfft::client::mpi {

// Throws the status's name with the message of libclFFT-mpi, unless it is success.
void check_distributed(clfftStatus status);

// In place, in slabs and in natural order, and like FFTW with no scale.
[[nodiscard]] clfftMpiProblem descriptor_of(const Problem& problem);

struct Job {
  Problem problem;
  clfftMpiProblem descriptor = descriptor_of(problem);  // The same, with how it is divided.
  std::size_t repeats = 0;                              // 0 for no timing.
};

// Medians over the repeats, in seconds. The wholes are the slowest rank's, and their parts are means over the ranks.
struct Timing {
  double whole = 0, computing = 0, staging = 0, exchange = 0;
  double fftw_whole = 0, fftw_computing = 0, fftw_exchange = 0;
  unsigned fftw_threads = 1;
};

struct Outcome {
  double error = 0;
  std::string description;
  std::optional<Timing> timing;
};

// Collective: transforms random data, checks the result against FFTW-MPI's, and times both.
[[nodiscard]] Outcome run_job(const Session& session, const Job& job);

}  // namespace clfft::client::mpi
