#include "references/srad.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "system/parallel.hpp"

namespace clfft::client {
namespace {

template <class Real>
void diffusion_step(const clfftSrad& srad, const Real* image, Real* coefficients, Real* result, unsigned threads) {
  const std::size_t rows = srad.rows, columns = srad.columns;
  const auto q0 = static_cast<Real>(speckle_of<Real>(srad, {image, rows * columns}));
  const auto lambda = static_cast<Real>(srad.lambda);
  // Gives the index of each pixel, and those of its neighbours.
  const auto for_each_pixel = [&](const auto& visit) {
    const auto visit_row = [&](std::size_t y) {
      const std::size_t up = y > 0 ? columns : 0, down = y + 1 < rows ? columns : 0;
      for (std::size_t x = 0, i = y * columns; x < columns; ++x, ++i)
        visit(i, i - up, i + down, x > 0 ? i - 1 : i, x + 1 < columns ? i + 1 : i);
    };
    for_each_in_parallel(rows, visit_row, threads);
  };
  for_each_pixel([=](std::size_t i, std::size_t north, std::size_t south, std::size_t west, std::size_t east) {
    const Real j = image[i], n = image[north] - j, s = image[south] - j, w = image[west] - j, e = image[east] - j;
    const Real g = (n * n + s * s + w * w + e * e) / (j * j), l = (n + s + w + e) / j;
    const Real q = (g / 2 - l * l / 16) / ((1 + l / 4) * (1 + l / 4));
    coefficients[i] = q0 == 0 ? 0 : std::clamp<Real>(1 / (1 + (q - q0) / (q0 * (1 + q0))), 0, 1);
    // Below q0 the coefficient is 1, but the divisor above may round to less than 0.
    if (q < q0) coefficients[i] = 1;
  });
  for_each_pixel([=](std::size_t i, std::size_t north, std::size_t south, std::size_t west, std::size_t east) {
    const Real j = image[i];
    result[i] = j + lambda / 4 *
                        (coefficients[i] * ((image[north] - j) + (image[west] - j)) +
                         coefficients[south] * (image[south] - j) + coefficients[east] * (image[east] - j));
  });
}

}  // namespace

template <class Real>
double speckle_of(const clfftSrad& srad, std::span<const Real> image) {
  const std::size_t rows = srad.regionRows > 0 ? srad.regionRows : srad.rows - srad.regionTop;
  const std::size_t columns = srad.regionColumns > 0 ? srad.regionColumns : srad.columns - srad.regionLeft;
  const std::span<const Real> corner = image.subspan(srad.regionTop * srad.columns + srad.regionLeft);
  const double pivot = corner[0];
  double sum = 0, squares = 0;
  for (std::size_t y = 0; y < rows; ++y) {
    for (const double pixel : corner.subspan(y * srad.columns, columns)) {
      sum += pixel - pivot;
      squares += (pixel - pivot) * (pixel - pivot);
    }
  }
  const auto count = static_cast<double>(rows * columns);
  const double shift = sum / count;
  return (squares / count - shift * shift) / ((pivot + shift) * (pivot + shift));
}

template <class Real>
void diffuse_on_host(const clfftSrad& srad, std::span<Real> images, unsigned threads) {
  const std::size_t pixels = srad.rows * srad.columns;
  std::vector<Real> coefficients(pixels), spare(pixels);
  for (std::size_t first = 0; first < images.size(); first += pixels) {
    Real *from = &images[first], *to = spare.data();
    for (std::size_t i = 0; i < std::max<cl_ulong>(srad.iterations, 1); ++i, std::swap(from, to))
      diffusion_step(srad, from, coefficients.data(), to, threads);
    if (from == spare.data()) std::ranges::copy(spare, to);
  }
}

template <class Real>
double pixel_error(std::span<const Real> actual, std::span<const double> expected) {
  double worst = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double error = std::abs(actual[i] / expected[i] - 1);
    worst = std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(worst, error);
  }
  return worst;
}

template double speckle_of(const clfftSrad&, std::span<const float>);
template double speckle_of(const clfftSrad&, std::span<const double>);
template void diffuse_on_host(const clfftSrad&, std::span<float>, unsigned);
template void diffuse_on_host(const clfftSrad&, std::span<double>, unsigned);
template double pixel_error(std::span<const float>, std::span<const double>);
template double pixel_error(std::span<const double>, std::span<const double>);

}  // namespace clfft::client
