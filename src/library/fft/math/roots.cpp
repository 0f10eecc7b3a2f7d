#include "fft/math/roots.hpp"

#include <bit>

namespace clfft::fft {
namespace {

constexpr Extended quarter_pi{0.78539816339744828, 3.061616997868383e-17};
constexpr Extended root_of_half{0.70710678118654757, -4.8336466567264567e-17};

// exp(i pi/4 * part / order), for a part of at most the order, by Taylor's series in Horner's form. The first term
// that is left out is below 2^-87.
Exact in_first_octant(Count part, Count order) {
  constexpr int terms = 11;
  const Extended angle = quarter_pi * static_cast<double>(part) / static_cast<double>(order), square = angle * angle;
  Extended cosine = 1, sine = 1;
  for (int n = 2 * terms; n > 0; n -= 2) {
    cosine = 1 - cosine * square / (n * (n - 1));
    sine = 1 - sine * square / (n * (n + 1));
  }
  return {cosine, sine * angle};
}

// The same for the first `count` multiples of `step`. Only powers of two need the series: the rest are products.
std::vector<Exact> multiples_in_first_octant(Count count, Count step, Count order) {
  std::vector<Exact> values{{1}};
  while (std::ssize(values) < count) {
    const Count known = std::ssize(values);
    const Exact turn = in_first_octant(known * step, order);
    for (Count i = 0; i < known && known + i < count; ++i) values.push_back(values[i] * turn);
  }
  return values;
}

template <class Octant>
Exact by_symmetry(Count k, Count order, const Octant& first_octant) {
  const Count eighths = 8 * (k % order), octant = eighths / order;
  const Count part = octant % 2 == 0 ? eighths % order : order - eighths % order;
  const Exact z = part == order ? Exact{root_of_half, root_of_half} : first_octant(part);
  const bool steep = (octant + 1) % 4 >= 2;
  const Extended cosine = steep ? z.im : z.re, sine = steep ? z.re : z.im;
  return {octant >= 2 && octant < 6 ? -cosine : cosine, octant < 4 ? -sine : sine};
}

}  // namespace

Exact root_of_unity(Count k, Count order) {
  return by_symmetry(k, order, [&](Count part) { return in_first_octant(part, order); });
}

Roots::Roots(Count order)
    : order_(order),
      fine_bits_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(order))) / 2),
      fine_(multiples_in_first_octant(Count{1} << fine_bits_, 1, order)),
      coarse_(multiples_in_first_octant(ceil_div(order, std::ssize(fine_)), std::ssize(fine_), order)) {}

Exact Roots::operator()(Count k) const {
  return by_symmetry(k, order_,
                     [&](Count part) { return coarse_[part >> fine_bits_] * fine_[part & (std::ssize(fine_) - 1)]; });
}

}  // namespace clfft::fft
