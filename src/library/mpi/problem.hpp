#pragma once

#include <clFFT.mpi.h>

#include "mpi/agreement.hpp"
#include "mpi/geometry.hpp"

namespace clfft::mpi {

// A clfftMpiProblem that has been checked, with its defaults filled in.
struct Problem {
  std::size_t axis_count = 0;
  Triple lengths{1, 1, 1};
  clfftMpiKind kind = CLFFT_MPI_COMPLEX;
  clfftMpiOrder order = CLFFT_MPI_NATURAL;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftEffort effort = CLFFT_ESTIMATE;
  bool in_place = true;
  bool packed_rows = false;
  int ranks = 1;
  int ranks_along_y = 1;  // slabs are pencils with one
  double forward_scale = 1, backward_scale = 1;
  Count chunk_bytes = 0;  // 0 leaves it to the route
  Count message_bytes = 0;

  [[nodiscard]] Count complex_bytes() const { return precision == CLFFT_DOUBLE ? 16 : 8; }

  // The complex array with one axis whole on every rank. The others take the sides of the grid, the slowest first.
  [[nodiscard]] Distribution with_whole(std::size_t axis) const;

  [[nodiscard]] bool is_transposed(clfftSide side) const;
  [[nodiscard]] bool is_real(clfftSide side) const;
  [[nodiscard]] Array array_of(clfftSide side, int rank) const;

  // All that the ranks must agree on.
  [[nodiscard]] Terms terms() const;
};

[[nodiscard]] Problem problem_of(const clfftMpiProblem& given, int ranks);

}  // namespace clfft::mpi
