#include "mpi/failure.hpp"

#include <array>

namespace clfft::mpi {

void check_clfft(clfftStatus status) {
  if (status != CLFFT_SUCCESS) throw Error(status, "{}", clfftGetLastMessage());
}

void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw Error(CLFFT_INVALID_OPERATION, "MPI failed with {}", text.data());
}

}  // namespace clfft::mpi
