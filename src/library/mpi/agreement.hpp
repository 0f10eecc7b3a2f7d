#pragma once

#include <mpi.h>

#include <cstdint>
#include <exception>
#include <string_view>
#include <type_traits>
#include <vector>

// How one rank's failure becomes everyone's. Whatever may throw on some ranks only runs inside together(), so no rank
// leaves a call while another waits for it in a collective.
namespace clfft::mpi {

// Something that must be the same on all ranks.
struct Term {
  std::string_view name;
  std::int64_t value = 0;
};
using Terms = std::vector<Term>;

// Throws on this rank alone, if it cannot make collective calls on the communicator.
void check_reachable(MPI_Comm comm);

// Collective. Throws on every rank if any has a failure, or else if their calls or terms differ.
void settle(MPI_Comm comm, std::string_view call, const std::exception_ptr& failure, const Terms& terms);

// Runs `work`, which may return terms, and settles the outcome. It must not throw ahead of a collective of its own.
template <class Work>
void together(MPI_Comm comm, std::string_view call, const Work& work) {
  check_reachable(comm);
  Terms terms;
  std::exception_ptr failure;
  try {
    if constexpr (std::is_void_v<decltype(work())>)
      work();
    else
      terms = work();
  } catch (...) {
    failure = std::current_exception();
  }
  settle(comm, call, failure, terms);
}

}  // namespace clfft::mpi
