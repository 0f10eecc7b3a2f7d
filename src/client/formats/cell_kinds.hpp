#pragma once

#include <cstdint>
#include <string_view>

// What a cell holds, by its spelling alone. Cells come without quotes and padding.
namespace clfft::client {

// A failure is a spreadsheet's error cell, in the words of any language. Any # with capitals is perhaps one.
enum class CellKind : std::uint8_t { text, empty, number, perhaps_failure, failure };

[[nodiscard]] CellKind kind_of(std::string_view cell);

// Whether it is a word that programs write where they have no number.
[[nodiscard]] bool is_missing(std::string_view cell);

}  // namespace clfft::client
