#include "ops/gem/molecule.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "ops/matrix.hpp"

namespace clfft::ops::gem {

// The radius of the solid ball that has the molecule's mass M, and the determinant of its inertia tensor T. A ball has
// T = 0.4 M radius^2 in each direction. An atom is a ball whose mass is the cube of its radius.
double molecule_size(std::uint64_t atom_count, const double* spheres) {
  const Count count = size_of(atom_count, "the number of atoms");
  const auto numbers = base::array_at(spheres, 4 * count, "the spheres");
  double mass = 0;
  std::array<double, 3> moment{};
  for (Count atom = 0; atom < count; ++atom) {
    const auto sphere = numbers.subspan(4 * atom, 4);
    if (sphere[3] < 0 || !std::ranges::all_of(sphere, [](double x) { return std::isfinite(x); }))
      throw Error(CLFFT_INVALID_ARG_VALUE, "atom {} needs a finite position, and a finite radius from 0 up", atom);
    const double own_mass = std::pow(sphere[3], 3);
    mass += own_mass;
    for (int i = 0; i < 3; ++i) moment[i] += own_mass * sphere[i];
  }
  if (mass == 0) throw Error(CLFFT_INVALID_ARG_VALUE, "every atom's radius is 0, so the molecule has no size");

  std::array<std::array<double, 3>, 3> t{};  // over the mass
  for (Count atom = 0; atom < count; ++atom) {
    const auto sphere = numbers.subspan(4 * atom, 4);
    const std::array arm{sphere[0] - moment[0] / mass, sphere[1] - moment[1] / mass, sphere[2] - moment[2] / mass};
    const double diagonal = arm[0] * arm[0] + arm[1] * arm[1] + arm[2] * arm[2] + 0.4 * sphere[3] * sphere[3];
    const double share = std::pow(sphere[3], 3) / mass;
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j) t[i][j] += share * ((i == j ? diagonal : 0) - arm[i] * arm[j]);
  }
  double determinant = 0;
  for (int j = 0; j < 3; ++j)
    determinant += t[0][j] * (t[1][(j + 1) % 3] * t[2][(j + 2) % 3] - t[1][(j + 2) % 3] * t[2][(j + 1) % 3]);
  const double size = std::sqrt(2.5 * std::cbrt(determinant));
  if (!std::isfinite(size))
    throw Error(CLFFT_INVALID_ARG_VALUE, "the atoms' positions or radii are too large to measure the molecule");
  return size;
}

}  // namespace clfft::ops::gem
