#pragma once

#include "formats/matrix.hpp"
#include "formats/text.hpp"

// Matrix Market files of real numbers, integers or patterns: arrays or coordinates, with any symmetry.
namespace clfft::client {

[[nodiscard]] bool has_market_banner(Lines lines);

// As a dense matrix. Entries that are listed more than once add up.
[[nodiscard]] Matrix read_market(Lines lines);

}  // namespace clfft::client
