#pragma once

#include <string>
#include <string_view>

// Users' names stay text in whatever we write.
namespace clfft::client {

// Nothing in the result can steer a terminal: control characters, and bytes that are not UTF-8, are escaped. Those in
// `kept` are not.
[[nodiscard]] std::string terminal_text(std::string_view text, std::string_view kept = "");

// Nor can it end a cell or a row, or be taken by a spreadsheet for a formula or for the start of a quoted cell.
[[nodiscard]] std::string table_cell(std::string_view name, char separator = '\t');

}  // namespace clfft::client
