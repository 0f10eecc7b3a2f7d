#include "formats/cell_kinds.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "formats/text.hpp"

namespace clfft::client {
namespace {

// Whether it has capitals of any alphabet, and no small letters.
bool is_in_capitals(std::string_view word) {
  bool has_capital = false;
  while (!word.empty()) {
    utf8proc_int32_t letter = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(word.data()), std::ssize(word), &letter);
    if (size < 1 || utf8proc_category(letter) == UTF8PROC_CATEGORY_LL) return false;
    has_capital = has_capital || utf8proc_category(letter) == UTF8PROC_CATEGORY_LU;
    word.remove_prefix(static_cast<std::size_t>(size));
  }
  return has_capital;
}

// Nearly all failures are capitals that end in ! or ?, or hold a slash: #WERT!, #¿NOMBRE?, #NOM ?, #N/B, #Н/Д. A cell
// that is too narrow shows ####, and financial add-ins give a reason: #N/A Invalid Security.
CellKind kind_of_hash_word(std::string_view word) {
  constexpr std::array unmarked{"#NV",         "#YOK",          "#HIÁNYZIK", "#NENÍ_K_DISPOZICI",
                                "#NEDOSTUPNÝ", "#GETTING_DATA", "#Error"};
  if (word.size() > 5 && word.starts_with("#N/A ") && std::isupper(static_cast<unsigned char>(word[5])) != 0)
    return CellKind::failure;
  if (word == "##") return CellKind::perhaps_failure;
  const bool has_spaced_mark = word.ends_with(" !") || word.ends_with(" ?");
  if (has_spaced_mark) word.remove_suffix(2);
  if (word.size() < 3 || word.find_first_of(blanks) != std::string_view::npos) return CellKind::text;
  if (trim(word, "#").empty() || std::ranges::count(unmarked, word) != 0) return CellKind::failure;
  const auto initial = static_cast<unsigned char>(word[1]);
  if (std::isupper(initial) == 0 && initial < 0x80) return CellKind::text;
  if (word.ends_with('!') || word.ends_with('?')) return CellKind::failure;
  if (std::ranges::any_of(word, [](unsigned char letter) { return std::islower(letter) != 0; })) return CellKind::text;
  if (word.find('/') != std::string_view::npos) return CellKind::failure;
  if (!is_in_capitals(word)) return CellKind::text;
  return has_spaced_mark ? CellKind::failure : CellKind::perhaps_failure;
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  if (cell.empty()) return CellKind::empty;
  if (cell.starts_with('#')) return kind_of_hash_word(cell);
  const bool has_digit = cell.find_first_of("0123456789") != std::string_view::npos;
  const bool is_numeral = has_digit && cell.find_first_not_of("0123456789+-.,eE") == std::string_view::npos;
  return is_numeral || to_number(cell) ? CellKind::number : CellKind::text;
}

bool is_missing(std::string_view cell) {
  return std::ranges::count(std::array{"NA", "N/A", "n/a", "NULL", "None"}, cell) != 0 ||
         (cell.starts_with("Err:") && to_count(cell.substr(4)));  // LibreOffice's
}

}  // namespace clfft::client
