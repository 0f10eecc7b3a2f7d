#include "formats/substitutions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "formats/text.hpp"

namespace clfft::client {
namespace {

std::vector<std::string_view> table_cells(const Lines& lines) { return split_words(lines.text(), " \t,;\""); }

char letter_of(std::string_view cell, const Lines& lines) {
  if (cell.size() != 1 || std::isgraph(static_cast<unsigned char>(cell[0])) == 0)
    lines.fail("a residue's letter belongs here, and not {}", excerpt(cell));
  return static_cast<char>(std::toupper(static_cast<unsigned char>(cell[0])));
}

// The least factor that makes the value whole.
cl_int denominator_of(double value) {
  constexpr cl_int finest = 1000;
  for (cl_int factor = 1; factor <= finest; ++factor)
    if (finest % factor == 0 && std::abs(value * factor - std::round(value * factor)) < 1e-9) return factor;
  throw Error("scores and penalties are finite and have at most three decimals, unlike {}", value);
}

}  // namespace

Substitutions read_substitutions(const std::string& path) {
  const std::string text = read_text(path);
  Lines lines(text, path);
  if (!lines.next_content()) lines.fail("there is no scoring matrix");
  Substitutions matrix;
  for (const std::string_view cell : table_cells(lines)) {
    const char letter = letter_of(cell, lines);
    if (matrix.alphabet.find(letter) != std::string::npos) lines.fail("there are two columns for {}", letter);
    matrix.alphabet += letter;
  }

  const std::size_t size = matrix.alphabet.size();
  matrix.scores.resize(size * size);
  std::string missing = matrix.alphabet;
  while (lines.next_content()) {
    const std::vector<std::string_view> cells = table_cells(lines);
    if (cells.size() != size + 1)
      lines.fail("a row is a letter and {} scores, and this has {} fields", size, cells.size());
    const char letter = letter_of(cells[0], lines);
    const std::size_t row = matrix.alphabet.find(letter);
    if (row == std::string::npos) lines.fail("there is a row for {}, but no column", letter);
    if (std::erase(missing, letter) == 0) lines.fail("there are two rows for {}", letter);
    for (std::size_t i = 0; i < size; ++i) matrix.scores[row * size + i] = lines.parse_number(cells[i + 1]);
  }
  if (!missing.empty()) lines.fail("the file ends without a row for {}", missing[0]);
  return matrix;
}

Scheme whole_scheme(const Substitutions& matrix, double open, double extend, bool global) {
  Scheme scheme{.alphabet = matrix.alphabet, .matrix = {}, .global = global};
  scheme.scale = std::lcm(denominator_of(open), denominator_of(extend));
  for (const double score : matrix.scores) scheme.scale = std::lcm(scheme.scale, denominator_of(score));
  const auto whole = [&](double value) {
    const double most = 0x1p20 / scheme.scale;
    if (std::abs(value) > most) throw Error("a score or penalty of {} is past the limit of {}", value, most);
    return static_cast<cl_int>(std::lround(value * scheme.scale));
  };
  scheme.open = whole(open);
  scheme.extend = whole(extend);
  std::ranges::transform(matrix.scores, std::back_inserter(scheme.matrix), whole);
  return scheme;
}

}  // namespace clfft::client
