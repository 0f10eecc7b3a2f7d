#include "mpi/agreement.hpp"

#include <array>

#include "mpi/communicator.hpp"

namespace clfft::mpi {
namespace {

// Every call reduces as many, so that ranks which make different calls still meet.
constexpr std::size_t most_terms = 16;

// Under a minimum, the complement gives the maximum.
struct Range {
  std::int64_t least = 0, greatest_complement = ~least;

  [[nodiscard]] bool is_one_value() const { return least == ~greatest_complement; }
};

struct Ballot {
  std::int64_t failed_rank = 0;
  Range call;
  std::array<Range, most_terms> terms{};
};

[[noreturn]] void throw_failure_of(int rank, MPI_Comm comm, const std::exception_ptr& own) {
  Failure failure{};
  if (own) failure.guard([&] { std::rethrow_exception(own); });
  check_mpi(MPI_Bcast(&failure, sizeof failure, MPI_BYTE, rank, comm));
  throw Error(failure.status, "rank {}: {}", rank, failure.message.data());
}

}  // namespace

void check_reachable(MPI_Comm comm) {
  int started = 0, ended = 0, is_inter = 0;
  check_mpi(MPI_Initialized(&started));
  check_mpi(MPI_Finalized(&ended));
  if (started == 0 || ended != 0)
    throw Error(CLFFT_INVALID_OPERATION, "MPI is not running: the call belongs between MPI_Init and MPI_Finalize");
  if (comm == MPI_COMM_NULL) throw Error(CLFFT_INVALID_ARG_VALUE, "the communicator is MPI_COMM_NULL");
  check_mpi(MPI_Comm_test_inter(comm, &is_inter));
  if (is_inter != 0) throw Error(CLFFT_INVALID_ARG_VALUE, "the communicator is an intercommunicator");
}

void settle(MPI_Comm comm, std::string_view call, const std::exception_ptr& failure, const Terms& terms) {
  const int nobody = size_of(comm);
  Ballot ballot{failure ? rank_in(comm) : nobody, {static_cast<std::int64_t>(std::hash<std::string_view>()(call))}};
  for (std::size_t i = 0; i < terms.size(); ++i) ballot.terms.at(i) = {terms[i].value};
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &ballot, sizeof ballot / sizeof(std::int64_t), MPI_INT64_T, MPI_MIN, comm));

  if (ballot.failed_rank != nobody) throw_failure_of(static_cast<int>(ballot.failed_rank), comm, failure);
  if (!ballot.call.is_one_value()) throw Error(CLFFT_INVALID_OPERATION, "the ranks made different calls");
  for (std::size_t i = 0; i < terms.size(); ++i)
    if (!ballot.terms[i].is_one_value()) throw Error(CLFFT_INVALID_ARG_VALUE, "the ranks differ in {}", terms[i].name);
}

}  // namespace clfft::mpi
