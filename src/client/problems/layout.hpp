#pragma once

#include <clFFT.h>

#include <cstddef>
#include <span>
#include <vector>

#include "problems/problem.hpp"

namespace clfft::client {

// Where the elements of one side of a transform are stored. Strides count that side's elements.
struct Side {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  std::vector<std::size_t> extents;
  std::vector<std::size_t> strides;
  std::size_t distance = 0;

  [[nodiscard]] bool planar() const { return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR; }
  [[nodiscard]] bool hermitian() const {
    return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
  }
  [[nodiscard]] std::size_t planes() const { return planar() ? 2 : 1; }
  // Scalars of one element in one plane.
  [[nodiscard]] std::size_t width() const { return planar() || layout == CLFFT_REAL ? 1 : 2; }
  // Scalars of one packed transform.
  [[nodiscard]] std::size_t item_scalars() const;
  // Scalars that each plane needs for `batch` transforms.
  [[nodiscard]] std::size_t plane_scalars(std::size_t batch) const;
};

// A side as the user asks for it. A stride or distance that is zero or missing follows on from the axis before.
struct SideRequest {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  std::vector<std::size_t> strides;
  std::size_t distance = 0;
};

struct Placement {
  Side input;
  Side output;
  bool in_place = false;

  // In place, the input's planes also have room for the output.
  [[nodiscard]] std::size_t input_plane_scalars(std::size_t batch) const;
};

[[nodiscard]] Placement place(const Problem& problem, const SideRequest& input, const SideRequest& output,
                              bool in_place);

// Without gaps, except that in place each real row is as long as its spectrum.
[[nodiscard]] Placement packed(const Problem& problem, bool in_place = false, bool planar = false);

template <class Real>
using Planes = std::vector<std::vector<Real>>;

// From packed transforms to the planes of a side, and back. Scattering leaves the gaps as they are.
template <class Real>
void scatter(const Side& side, std::span<const Real> values, Planes<Real>& planes);
template <class Real>
[[nodiscard]] std::vector<Real> gather(const Side& side, std::size_t batch, const Planes<Real>& planes);

}  // namespace clfft::client
