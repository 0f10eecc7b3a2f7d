#pragma once

#include <string>
#include <vector>

#include "problems/molecule.hpp"

namespace clfft::client {

// Atoms from a PQR file, and vertices from MSMS or any table. `notes` gets what the user should know of them.
[[nodiscard]] Solute read_molecule(const std::string& atoms_path, const std::string& surface_path,
                                   std::vector<std::string>& notes);

}  // namespace clfft::client
