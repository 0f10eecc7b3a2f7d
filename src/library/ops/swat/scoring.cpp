#include "ops/swat/scoring.hpp"

#include <algorithm>
#include <cstdlib>

namespace clfft::ops::swat {
namespace {

constexpr Count most_letters = 128;
constexpr Count most_points = Count{1} << 20;
// Half the range of an int, which leaves room for a few scores and penalties on top.
constexpr Count most_score = Count{1} << 30;

}  // namespace

Count length_of(std::uint64_t length, std::string_view what) {
  if (length > most_residues)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} has {} residues, past the limit of {}", what, length, most_residues);
  return static_cast<Count>(length);
}

Scoring::Scoring(const clfftScoring& given, const ArrayReader& reader)
    : global(given.global != 0), letters(given.letters), open(given.open), extend(given.extend) {
  if (letters < 1 || letters > most_letters)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the scoring has {} letters, and must have 1 to {}", letters, most_letters);
  if (extend < 0 || extend > open || open > most_points)
    throw Error(CLFFT_INVALID_ARG_VALUE, "open is {} and extend is {}, but 0 <= extend <= open <= {} must hold", open,
                extend, most_points);
  const auto entries = reader.array_at(given.matrix, static_cast<std::size_t>(letters * letters), "the scoring matrix");
  for (const std::int32_t entry : entries) {
    amplitude = std::max(amplitude, std::abs(Count{entry}));
    if (amplitude > most_points)
      throw Error(CLFFT_INVALID_ARG_VALUE, "row {}, column {} of the scoring matrix is {}, past the limit of {}",
                  std::ssize(matrix) / letters, std::ssize(matrix) % letters, entry, most_points);
    matrix.push_back(entry);
  }
}

Count Scoring::first_stray(Residues sequence) const {
  return std::ranges::find_if(sequence, [&](std::uint8_t code) { return code >= letters; }) - sequence.begin();
}

void Scoring::check_range(Count query_length, Count subject_length) const {
  const Count highest = std::min(query_length, subject_length) * amplitude;
  const Count lowest = global ? (query_length + subject_length) * extend : 0;
  if (std::max(highest, lowest) > most_score)
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "sequences of {} and {} residues could reach a score of magnitude {}, past the limit of {}",
                query_length, subject_length, std::max(highest, lowest), most_score);
}

}  // namespace clfft::ops::swat
