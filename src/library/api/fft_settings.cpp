#include "api/fft_settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "api/arguments.hpp"

namespace clfft::api {
namespace {

double reciprocal_of_points(const Sizes& lengths) {
  double points = 1;
  for (const std::uint64_t length : lengths) points *= static_cast<double>(length);
  return 1 / points;
}

}  // namespace

std::size_t rank_of(clfftDim dim) {
  if (dim < CLFFT_1D || dim > CLFFT_3D)
    throw Error(CLFFT_NOTIMPLEMENTED, "the dimension is {}, and must be 1, 2 or 3; clfftCreatePlanFromAxes takes more",
                static_cast<int>(dim));
  return static_cast<std::size_t>(dim);
}

bool is_backward(clfftDirection direction) {
  if (direction != CLFFT_FORWARD && direction != CLFFT_BACKWARD)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is not a valid direction", static_cast<int>(direction));
  return direction == CLFFT_BACKWARD;
}

Sizes sizes_at(const std::size_t* values, clfftDim dim, std::string_view what) {
  const std::size_t* first = &pointee(values, what);
  return {first, first + rank_of(dim)};
}

Sizes positive(Sizes lengths) {
  if (const auto zero = std::ranges::find(lengths, 0U); zero != lengths.end())
    throw Error(CLFFT_INVALID_ARG_VALUE, "axis {} has length 0", zero - lengths.begin());
  return lengths;
}

FftSettings default_settings(const Sizes& lengths) {
  FftSettings settings;
  settings.lengths = positive(lengths);
  std::uint64_t points = 1;
  for (const std::uint64_t length : lengths) {
    settings.in.strides.push_back(points);
    points = base::exact_product(points, length).value_or(0);
    if (points == 0)
      throw Error(CLFFT_INVALID_BUFFER_SIZE, "the product of the lengths {} overflows", fmt::join(lengths, " x "));
  }
  settings.in.distance = points;
  settings.out = settings.in;
  settings.backward_scale.value = reciprocal_of_points(lengths);
  return settings;
}

double scale_of(const FftSettings& settings, bool backward) {
  const Scale& scale = backward ? settings.backward_scale : settings.forward_scale;
  const double exact = reciprocal_of_points(settings.lengths);
  return scale.rounded && scale.value == static_cast<float>(exact) ? exact : scale.value;
}

}  // namespace clfft::api
