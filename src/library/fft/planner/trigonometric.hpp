#pragma once

#include <optional>
#include <vector>

#include "fft/math/tables.hpp"
#include "fft/view.hpp"

namespace clfft::fft {

// Every cosine and sine transform is the real part of a Fourier transform with a rearrangement and phases on each side.
struct Embedding {
  struct Wrapping {
    std::vector<Piece> pieces;  // from the Fourier transform's coordinate to the stored one; none for the identity
    std::optional<Table> phases;
  };
  Wrapping time, frequency;
};

// The length of the Fourier transform that computes an axis.
[[nodiscard]] Count fourier_length(const Problem& problem, std::size_t axis);

// Its tables run to `period`, so that Bluestein's padding may index them.
[[nodiscard]] Embedding embedding(const Problem& problem, std::size_t axis, Count period);

}  // namespace clfft::fft
