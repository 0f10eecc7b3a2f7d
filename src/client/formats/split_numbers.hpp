#pragma once

#include <optional>
#include <string>

#include "formats/headings.hpp"

namespace clfft::client {

// The commas or spaces that seem to separate a table's cells may stand inside its numbers, as in 1,200.50 or 3,5.
// Throws if there is evidence of that, and returns a warning if there is none either way.
[[nodiscard]] std::optional<std::string> doubt_separator(const TableFrame& frame, char separator);

}  // namespace clfft::client
