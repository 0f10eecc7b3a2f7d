#pragma once

#include <string>
#include <vector>

#include "formats/text.hpp"
#include "problems/mesh.hpp"

// Meshes, and flows on them, in the formats that docs/operators/cfd.md lists.
namespace clfft::client {

struct MeshFile {
  Mesh mesh;
  std::vector<std::string> notes;  // What the user should know.
};

// The content decides the format. `walls` names markers of an SU2 file; all its other boundaries are far field.
[[nodiscard]] MeshFile read_mesh(const std::string& path, const std::vector<std::string>& walls);
[[nodiscard]] MeshFile read_su2(Lines lines, const std::vector<std::string>& walls);

// A state has five values for each cell.
template <class Real>
void write_vtk(const std::string& path, const Mesh& mesh, const std::vector<Real>& state);

// density.txt, momentum.txt and density_energy.txt in that folder.
[[nodiscard]] std::vector<std::string> classic_flow_paths(const std::string& folder);
template <class Real>
void write_classic_flow(const std::string& folder, const std::vector<Real>& state);

}  // namespace clfft::client
