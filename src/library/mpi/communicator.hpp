#pragma once

#include <mpi.h>

#include <utility>

#include "mpi/failure.hpp"

namespace clfft::mpi {

// A communicator of the library's own, on which errors are returned and not fatal.
class Communicator {
 public:
  Communicator() = default;
  Communicator(Communicator&& other) noexcept : handle_(std::exchange(other.handle_, MPI_COMM_NULL)) {}
  Communicator& operator=(Communicator&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Communicator() {
    if (handle_ != MPI_COMM_NULL) MPI_Comm_free(&handle_);
  }

  // `make` is an MPI call whose last parameter receives the communicator.
  template <class Make, class... Args>
  [[nodiscard]] static Communicator from(Make make, Args... args) {
    Communicator made;
    check_mpi(make(args..., &made.handle_));
    check_mpi(MPI_Comm_set_errhandler(made.handle_, MPI_ERRORS_RETURN));
    return made;
  }

  [[nodiscard]] MPI_Comm operator()() const { return handle_; }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
};

[[nodiscard]] inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  check_mpi(MPI_Comm_rank(comm, &rank));
  return rank;
}

[[nodiscard]] inline int size_of(MPI_Comm comm) {
  int size = 0;
  check_mpi(MPI_Comm_size(comm, &size));
  return size;
}

}  // namespace clfft::mpi
