#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "problems/problem.hpp"

namespace clfft::client {

// Uniform in -1..1, and a function of the index alone, so that any process can make any part of the sequence.
[[nodiscard]] double noise_at(std::uint64_t index);

template <class Real>
[[nodiscard]] std::vector<Real> noise(std::uint64_t first, std::size_t count);

// Noise with one large entry in each row and column, which keeps the condition number near 4. They lie on the diagonal,
// unless the rows are shuffled; then nearly every step of an elimination must exchange rows.
template <class Real>
[[nodiscard]] std::vector<Real> regular_matrix(std::size_t order, bool shuffled);

// The packed input of `problem.batch` transforms, from number `first` on. It is the noise itself, except that a
// Hermitian input is given the symmetry of a real array's spectrum.
template <class Real>
[[nodiscard]] std::vector<Real> random_input(const Problem& problem, std::size_t first = 0);

}  // namespace clfft::client
