#pragma once

#include <cstdint>

namespace clfft::ops::gem {

// See clfftMeasureMolecule().
[[nodiscard]] double molecule_size(std::uint64_t atom_count, const double* spheres);

}  // namespace clfft::ops::gem
