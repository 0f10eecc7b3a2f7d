#include "problems/molecule.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "problems/noise.hpp"

namespace clfft::client {

clfftPotential Solute::descriptor() const {
  clfftPotential potential{};
  potential.size = sizeof potential;
  potential.atomCount = atom_count();
  potential.vertexCount = vertex_count();
  potential.inside = 1;
  potential.outside = 80;
  return potential;
}

std::vector<double> Solute::spheres() const {
  std::vector<double> result = atoms;
  for (std::size_t atom = 0; atom < atom_count(); ++atom) result[atom * atom_numbers + 3] = radii[atom];
  return result;
}

void Solute::centre() {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double mean = 0;
    for (std::size_t i = axis; i < atoms.size(); i += atom_numbers)
      mean += atoms[i] / static_cast<double>(atom_count());
    for (std::size_t i = axis; i < atoms.size(); i += atom_numbers) atoms[i] -= mean;
    for (std::size_t i = axis; i < vertices.size(); i += vertex_numbers) vertices[i] -= mean;
  }
}

Solute random_globule(std::size_t atoms, std::size_t vertices) {
  constexpr double atom_volume = 10, atom_radius = 1.5;
  std::uint64_t drawn = 0;
  const auto direction = [&] {
    const double z = noise_at(drawn++), angle = std::numbers::pi * noise_at(drawn++), across = std::sqrt(1 - z * z);
    return std::array{across * std::cos(angle), across * std::sin(angle), z};
  };
  const double radius = std::cbrt(0.75 / std::numbers::pi * atom_volume * static_cast<double>(atoms));
  Solute molecule;
  molecule.radii.assign(atoms, atom_radius);
  for (std::size_t atom = 0; atom < atoms; ++atom) {
    const double distance = radius * std::cbrt(std::abs(noise_at(drawn++)));
    for (const double x : direction()) molecule.atoms.push_back(distance * x);
    molecule.atoms.push_back(0.1 + noise_at(drawn++) / 2);
  }
  for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
    const std::array normal = direction();
    for (const double x : normal) molecule.vertices.push_back((radius + atom_radius) * x);
    molecule.vertices.insert(molecule.vertices.end(), normal.begin(), normal.end());
  }
  return molecule;
}

}  // namespace clfft::client
