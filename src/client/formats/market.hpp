#pragma once

#include "formats/matrix.hpp"
#include "formats/text.hpp"
#include "problems/sparse.hpp"

// Matrix Market files of real numbers, integers or patterns: arrays or coordinates, with any symmetry.
namespace clfft::client {

// By its banner or its name: without the banner, a list of entries would pass for a matrix of three columns.
[[nodiscard]] bool is_market(Lines lines);

// As a dense matrix. Entries that are listed more than once add up.
[[nodiscard]] Matrix read_market(Lines lines);

// With every entry that coordinates list, or those of an array that are not zero.
[[nodiscard]] Sparse read_sparse_market(Lines lines);

}  // namespace clfft::client
