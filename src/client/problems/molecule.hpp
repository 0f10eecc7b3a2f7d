#pragma once

#include <clFFT.ops.h>

#include <cstddef>
#include <vector>

namespace clfft::client {

// A molecule in water: its atoms, and the vertices at which their potential is wanted.
struct Solute {
  static constexpr std::size_t atom_numbers = 4, vertex_numbers = 6;

  std::vector<double> atoms;     // x, y, z and the charge
  std::vector<double> radii;     // of the atoms
  std::vector<double> vertices;  // x, y, z and the normal

  [[nodiscard]] std::size_t atom_count() const { return radii.size(); }
  [[nodiscard]] std::size_t vertex_count() const { return vertices.size() / vertex_numbers; }

  // In pure water.
  [[nodiscard]] clfftPotential descriptor() const;
  // As clfftMeasureMolecule() takes them.
  [[nodiscard]] std::vector<double> spheres() const;
  // Moves the atoms' mean to the origin, where single precision keeps the most of their distances.
  void centre();
};

// A ball of partial charges, as dense as a protein, inside a sphere of vertices.
[[nodiscard]] Solute random_globule(std::size_t atoms, std::size_t vertices);

}  // namespace clfft::client
