#pragma once

#include <string>
#include <vector>

#include "formats/table_options.hpp"
#include "problems/molecule.hpp"

namespace clfft::client {

// Atoms from a PQR file, and vertices from MSMS or any table. `notes` gets what the user should know of them. The
// options are for the vertices.
[[nodiscard]] Solute read_molecule(const std::string& atoms_path, const std::string& surface_path,
                                   std::vector<std::string>& notes, const TableOptions& options = {});

}  // namespace clfft::client
