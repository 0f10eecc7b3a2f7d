#pragma once

#include <string>
#include <vector>

#include "formats/headings.hpp"

namespace clfft::client {

// Warnings of what is passed over among a table's rows, and may be data: comments in the shape of a row, and rows of
// empty cells, which may be gaps that the author left or rows whose values are all missing.
[[nodiscard]] std::vector<std::string> doubt_skipped_lines(const TableFrame& frame);

}  // namespace clfft::client
