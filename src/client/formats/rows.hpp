#pragma once

#include "formats/matrix.hpp"
#include "formats/text.hpp"

namespace clfft::client {

// A row of numbers on each line, or the classic form: n, and then n x n numbers with line breaks anywhere.
[[nodiscard]] Matrix read_rows(Lines lines, Purpose purpose, const TableOptions& options = {});

}  // namespace clfft::client
