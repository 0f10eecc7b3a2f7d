#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// What a clustering is checked and timed against.
namespace clfft::client {

// Packed, with a row for each point. So are centres.
template <class Real>
struct PointCloud {
  std::span<const Real> values;
  std::size_t features;

  [[nodiscard]] std::size_t count() const { return values.size() / features; }
  [[nodiscard]] std::span<const Real> operator[](std::size_t point) const {
    return values.subspan(point * features, features);
  }

  // The centres that the library's k-means++ draws, unless rounding decides a draw.
  [[nodiscard]] std::vector<Real> drawn_centres(std::size_t clusters, std::uint64_t seed) const;

  // One pass of Lloyd's algorithm, by plain loops.
  void lloyd_pass(std::span<Real> centres, std::span<std::int32_t> labels, unsigned threads) const;

  // A small change may send Lloyd's algorithm another way, so these two judge one pass from the centres `before` it.
  // Rounding explains a few times the unit roundoff. They are infinite for a NaN, or for a label out of range.

  // The most by which the squared distance of every `stride`-th point from its centre exceeds the least, over that from
  // the farthest centre and over the root of the number of features.
  [[nodiscard]] double label_error(std::span<const Real> before, std::span<const std::int32_t> labels,
                                   std::size_t stride = 1) const;
  // The largest difference of a centre's feature from the mean m of its n points, over |m| + d sqrt(n), where d is
  // their mean distance from where it was.
  [[nodiscard]] double centre_error(std::span<const Real> before, std::span<const std::int32_t> labels,
                                    std::span<const Real> after) const;
};

}  // namespace clfft::client
