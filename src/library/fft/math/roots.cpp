#include "fft/math/roots.hpp"

#include <bit>
#include <numbers>

namespace clfft::fft {
namespace {

// exp(i pi/4 * part / order), for a part of at most the order.
Exact in_first_octant(Count part, Count order) {
  return std::polar(1.0L, std::numbers::pi_v<long double> / 4 * part / order);
}

template <class Octant>
Exact by_symmetry(Count k, Count order, const Octant& first_octant) {
  const Count eighths = 8 * (k % order), octant = eighths / order;
  const Count part = octant % 2 == 0 ? eighths % order : order - eighths % order;
  const long double diagonal = std::numbers::sqrt2_v<long double> / 2;
  const Exact z = part == order ? Exact(diagonal, diagonal) : first_octant(part);
  const bool steep = (octant + 1) % 4 >= 2;
  const long double cosine = steep ? z.imag() : z.real(), sine = steep ? z.real() : z.imag();
  return {octant >= 2 && octant < 6 ? -cosine : cosine, octant < 4 ? -sine : sine};
}

}  // namespace

Exact root_of_unity(Count k, Count order) {
  return by_symmetry(k, order, [&](Count part) { return in_first_octant(part, order); });
}

Roots::Roots(Count order)
    : order_(order), fine_bits_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(order))) / 2) {
  for (Count part = 0; part < Count{1} << fine_bits_; ++part) fine_.push_back(in_first_octant(part, order));
  for (Count part = 0; part < order; part += std::ssize(fine_)) coarse_.push_back(in_first_octant(part, order));
}

Exact Roots::operator()(Count k) const {
  return by_symmetry(k, order_, [&](Count part) {
    const Exact a = coarse_[part >> fine_bits_], b = fine_[part & (std::ssize(fine_) - 1)];
    return Exact(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
  });
}

}  // namespace clfft::fft
