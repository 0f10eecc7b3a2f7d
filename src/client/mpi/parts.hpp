#pragma once

#include <clFFT.mpi.h>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "problems/problem.hpp"

// The ranks' parts of an array, on the host. All of the client's ranks are those of MPI_COMM_WORLD.
namespace clfft::client::mpi {

using Index = std::array<std::size_t, 3>;

[[nodiscard]] int world_rank();
[[nodiscard]] int world_size();

// 1 on a real side, and otherwise 2.
[[nodiscard]] std::size_t scalars_per_element(const Problem& problem, clfftSide side);

// Calls visit(index in the whole array, offset in the part) for each element, X fastest.
template <class Visit>
void for_each_element(const clfftMpiPart& part, const Visit& visit) {
  for (std::size_t z = 0; z < part.count[2]; ++z)
    for (std::size_t y = 0; y < part.count[1]; ++y)
      for (std::size_t x = 0; x < part.count[0]; ++x)
        visit(Index{part.first[0] + x, part.first[1] + y, part.first[2] + z},
              x * part.strides[0] + y * part.strides[1] + z * part.strides[2]);
}

// An element of the random input, which is the same however it is divided, and exact in the problem's precision.
// A Hermitian input has the symmetry of a real array's spectrum.
[[nodiscard]] std::array<double, 2> input_at(const Problem& problem, const Index& index);

template <class Real>
void fill_input(const Problem& problem, const clfftMpiPart& part, Real* scalars) {
  const std::size_t width = scalars_per_element(problem, CLFFT_INPUT);
  for_each_element(part, [&](const Index& index, std::size_t offset) {
    const std::array<double, 2> value = input_at(problem, index);
    for (std::size_t i = 0; i < width; ++i) scalars[offset * width + i] = static_cast<Real>(value[i]);
  });
}

// Collective. Each rank holds a part in natural order, and receives the box that it wants, packed in that order.
void redistribute(const clfftMpiPart& held, const void* from, const clfftMpiPart& wanted, void* to,
                  std::size_t element_bytes);

}  // namespace clfft::client::mpi
