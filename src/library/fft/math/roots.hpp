#pragma once

#include <vector>

#include "base/extended.hpp"
#include "fft/math/integers.hpp"

namespace clfft::fft {

using base::Cartesian, base::Exact, base::Extended;

// exp(-2 pi i k / order). The angle is reduced to the first octant in integers, so symmetries hold exactly.
[[nodiscard]] Exact root_of_unity(Count k, Count order);

// The same for many k, each as the product of two entries from tables of about sqrt(order).
class Roots {
 public:
  explicit Roots(Count order);
  [[nodiscard]] Exact operator()(Count k) const;

 private:
  Count order_;
  int fine_bits_;
  std::vector<Exact> fine_, coarse_;
};

}  // namespace clfft::fft
