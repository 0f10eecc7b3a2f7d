#include "problems/layout.hpp"

#include <algorithm>

#include "system/sizes.hpp"

namespace clfft::client {
namespace {

Side resolve(const Problem& problem, const SideRequest& request, bool in_place) {
  Side side{.layout = request.layout, .extents = problem.lengths, .strides = request.strides};
  side.strides.resize(side.extents.size());
  const std::size_t bins = side.extents[0] / 2 + 1;
  if (side.hermitian()) side.extents[0] = bins;

  std::size_t next = 1;
  for (std::size_t axis = 0; axis < side.extents.size(); ++axis) {
    if (side.strides[axis] == 0) side.strides[axis] = next;
    const bool padded = axis == 0 && in_place && side.layout == CLFFT_REAL;
    next = checked_product(side.strides[axis], padded ? 2 * bins : side.extents[axis]);
  }
  side.distance = request.distance == 0 ? next : request.distance;
  return side;
}

std::size_t parts(const Side& side) { return side.planes() * side.width(); }

// Calls visit(index among the packed scalars, plane, index in that plane) for every scalar.
template <class Visit>
void for_each_scalar(const Side& side, std::size_t batch, const Visit& visit) {
  const std::size_t rows = batch * checked_product(std::span(side.extents).subspan(1));
  const std::size_t count = parts(side);
  const std::size_t width = side.width();
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t start = 0;
    std::size_t rest = row;
    for (std::size_t axis = 1; axis < side.extents.size(); ++axis) {
      start += rest % side.extents[axis] * side.strides[axis];
      rest /= side.extents[axis];
    }
    start += rest * side.distance;
    for (std::size_t part = 0; part < count; ++part) {
      for (std::size_t x = 0; x < side.extents[0]; ++x) {
        visit((row * side.extents[0] + x) * count + part, part / width,
              (start + x * side.strides[0]) * width + part % width);
      }
    }
  }
}

}  // namespace

std::size_t Side::item_scalars() const { return checked_product(checked_product(extents), parts(*this)); }

std::size_t Side::plane_scalars(std::size_t batch) const {
  std::size_t elements = checked_sum(checked_product(batch - 1, distance), 1);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    elements = checked_sum(elements, checked_product(extents[axis] - 1, strides[axis]));
  }
  return checked_product(elements, width());
}

std::size_t Placement::input_plane_scalars(std::size_t batch) const {
  return std::max(input.plane_scalars(batch), in_place ? output.plane_scalars(batch) : 0);
}

Placement place(const Problem& problem, const SideRequest& input, const SideRequest& output, bool in_place) {
  return {resolve(problem, input, in_place), resolve(problem, output, in_place), in_place};
}

Placement packed(const Problem& problem, bool in_place, bool planar) {
  const auto side = [&](Kind real_in) {
    SideRequest request;
    if (problem.kind == real_in) {
      request.layout = CLFFT_REAL;
    } else if (problem.kind == Kind::c2c) {
      request.layout = planar ? CLFFT_COMPLEX_PLANAR : CLFFT_COMPLEX_INTERLEAVED;
    } else {
      request.layout = planar ? CLFFT_HERMITIAN_PLANAR : CLFFT_HERMITIAN_INTERLEAVED;
    }
    return request;
  };
  return place(problem, side(Kind::r2c), side(Kind::c2r), in_place);
}

template <class Real>
void scatter(const Side& side, std::span<const Real> values, Planes<Real>& planes) {
  const std::size_t batch = values.size() / side.item_scalars();
  for_each_scalar(side, batch,
                  [&](std::size_t from, std::size_t plane, std::size_t to) { planes[plane][to] = values[from]; });
}

template <class Real>
std::vector<Real> gather(const Side& side, std::size_t batch, const Planes<Real>& planes) {
  std::vector<Real> values(batch * side.item_scalars());
  for_each_scalar(side, batch,
                  [&](std::size_t to, std::size_t plane, std::size_t from) { values[to] = planes[plane][from]; });
  return values;
}

template void scatter(const Side&, std::span<const float>, Planes<float>&);
template void scatter(const Side&, std::span<const double>, Planes<double>&);
template std::vector<float> gather(const Side&, std::size_t, const Planes<float>&);
template std::vector<double> gather(const Side&, std::size_t, const Planes<double>&);

}  // namespace clfft::client
