#include "dwarfs/checks/definitions.hpp"

#include <cmath>
#include <cstdint>
#include <numeric>

#include "dwarfs/checks/ratio.hpp"
#include "references/reference.hpp"

namespace clfft::client::dwarfs {
namespace {

using Index = std::int64_t;

Index wrapped(Index index, Index length) { return (index % length + length) % length; }

// The pixel that stands at `index` on an axis, or -1 for a zero.
Index source(Index index, Index length, clfftEdge edge) {
  if (index >= 0 && index < length) return index;
  if (edge == CLFFT_EDGE_WRAP) return wrapped(index, length);
  return edge == CLFFT_EDGE_CLAMP ? std::clamp<Index>(index, 0, length - 1) : -1;
}

// The row, with what lies within `radius` of either end.
template <class Real>
void pad(const Real* row, Index length, Index radius, clfftEdge edge, std::vector<Real>& padded) {
  for (Index x = -radius; x < length + radius; ++x) {
    const Index column = source(x, length, edge);
    padded[x + radius] = column < 0 ? 0 : row[column];
  }
}

template <class Real>
std::vector<Real> weighted_step(const clfftStencil& stencil, const std::vector<Real>& images,
                                const std::vector<Real>& weights) {
  const auto rows = static_cast<Index>(stencil.rows);
  const auto columns = static_cast<Index>(stencil.columns);
  const auto radius_y = static_cast<Index>(stencil.radiusY);
  const auto radius_x = static_cast<Index>(stencil.radiusX);
  std::vector<Real> result(images.size());
  const auto filter_rows = [&](std::size_t begin, std::size_t end) {
    std::vector<Real> padded(static_cast<std::size_t>(columns + 2 * radius_x));
    for (auto line = static_cast<Index>(begin); line < static_cast<Index>(end); ++line) {
      const Index y = line % rows;
      Real* const out = result.data() + line * columns;
      for (Index dy = -radius_y; dy <= radius_y; ++dy) {
        const Index row = source(y + dy, rows, stencil.edge);
        if (row < 0) continue;
        pad(&images[(line - y + row) * columns], columns, radius_x, stencil.edge, padded);
        for (Index dx = 0; dx <= 2 * radius_x; ++dx) {
          const Real weight = weights[(dy + radius_y) * (2 * radius_x + 1) + dx];
          if (weight == 0) continue;
          for (Index x = 0; x < columns; ++x) out[x] += weight * padded[x + dx];
        }
      }
    }
  };
  in_parallel(images.size() / stencil.columns, filter_rows, stencil.columns * weights.size());
  return result;
}

// The sums of a row's first pixels, which each kind of edge continues beyond the row in closed form.
template <class Real>
class PrefixSums {
 public:
  PrefixSums(std::span<const Real> row, clfftEdge edge)
      : sums_(row.size() + 1), first_(row.front()), last_(row.back()), edge_(edge) {
    std::partial_sum(row.begin(), row.end(), sums_.begin() + 1);
  }

  [[nodiscard]] Real before(Index index) const {
    const Index length = std::ssize(sums_) - 1;
    const Index inside = edge_ == CLFFT_EDGE_WRAP ? wrapped(index, length) : std::clamp<Index>(index, 0, length);
    const Index beyond = index - inside;
    if (beyond == 0 || edge_ == CLFFT_EDGE_ZERO) return sums_[inside];
    if (edge_ == CLFFT_EDGE_CLAMP) return sums_[inside] + static_cast<Real>(beyond) * (beyond < 0 ? first_ : last_);
    const Index laps = beyond / length;
    return sums_[inside] + static_cast<Real>(laps) * sums_.back();
  }

 private:
  std::vector<Real> sums_;
  Real first_;
  Real last_;
  clfftEdge edge_;
};

template <class Real>
std::vector<Real> box_along_rows(const clfftStencil& stencil, std::vector<Real> values, Index length, Index radius) {
  const Real divisor = stencil.kind == CLFFT_BOX_MEAN ? static_cast<Real>(2 * radius + 1) : 1;
  const auto filter_rows = [&](std::size_t begin, std::size_t end) {
    for (std::size_t line = begin; line < end; ++line) {
      const std::span<Real> row = std::span(values).subspan(line * length, length);
      const PrefixSums<Real> sums(row, stencil.edge);
      for (Index x = 0; x < length; ++x) row[x] = (sums.before(x + radius + 1) - sums.before(x - radius)) / divisor;
    }
  };
  in_parallel(values.size() / length, filter_rows, length);
  return values;
}

template <class Real>
std::vector<Real> box_step(const clfftStencil& stencil, std::vector<Real> images) {
  const auto along_rows_and_turn = [&](std::size_t rows, std::size_t columns, std::size_t radius) {
    images = box_along_rows(stencil, std::move(images), static_cast<Index>(columns), static_cast<Index>(radius));
    images = transposed<Real>(images, rows, columns);
  };
  along_rows_and_turn(stencil.rows, stencil.columns, stencil.radiusX);
  along_rows_and_turn(stencil.columns, stencil.rows, stencil.radiusY);
  return images;
}

template <class Wide>
std::vector<Wide> magnitudes(std::vector<Wide> values) {
  for (Wide& value : values) value = std::abs(value);
  return values;
}

}  // namespace

template <class Real>
std::vector<Real> apply_stencil(const clfftStencil& stencil, std::vector<Real> images,
                                const std::vector<Real>& weights) {
  for (std::size_t step = 0; step < stencil.steps; ++step) {
    images =
        stencil.kind == CLFFT_WEIGHTS ? weighted_step(stencil, images, weights) : box_step(stencil, std::move(images));
  }
  return images;
}

// Rounding errors add up like a random walk over the terms of a sum, and may add up in full over the steps. Their scale
// is the result that the magnitudes of the pixels and weights would give.
template <class Real>
double stencil_ratio(const clfftStencil& stencil, const std::vector<Real>& images, const std::vector<Real>& weights,
                     const std::vector<Real>& result) {
  const auto expected = apply_stencil(stencil, widen(images), widen(weights));
  const auto scale = std::ranges::max(apply_stencil(stencil, magnitudes(widen(images)), magnitudes(widen(weights))));
  const std::size_t terms = stencil.kind == CLFFT_WEIGHTS ? weights.size()
                                                          : std::min(2 * stencil.radiusY + 1, stencil.rows) +
                                                                std::min(2 * stencil.radiusX + 1, stencil.columns);
  double error = 0;
  for (std::size_t i = 0; i < result.size(); ++i)
    error = worse(error, static_cast<double>(std::abs(result[i] - expected[i])));
  return ratio_of(error, static_cast<double>(stencil.steps) * std::sqrt(static_cast<double>(terms)) *
                             roundoff_of<Real> * static_cast<double>(scale));
}

template std::vector<float> apply_stencil(const clfftStencil&, std::vector<float>, const std::vector<float>&);
template std::vector<double> apply_stencil(const clfftStencil&, std::vector<double>, const std::vector<double>&);
template double stencil_ratio(const clfftStencil&, const std::vector<float>&, const std::vector<float>&,
                              const std::vector<float>&);
template double stencil_ratio(const clfftStencil&, const std::vector<double>&, const std::vector<double>&,
                              const std::vector<double>&);

}  // namespace clfft::client::dwarfs
