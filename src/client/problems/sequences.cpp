#include "problems/sequences.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "problems/noise.hpp"
#include "system/error.hpp"
#include "system/parallel.hpp"

namespace clfft::client {
namespace {

// The lower triangle of BLOSUM62 (Henikoff and Henikoff, 1992).
// clang-format off
constexpr std::array<cl_int, 300> blosum62_triangle{
    4,  // A
    -1, 5,  // R
    -2, 0, 6,  // N
    -2, -2, 1, 6,  // D
    0, -3, -3, -3, 9,  // C
    -1, 1, 0, 0, -3, 5,  // Q
    -1, 0, 0, 2, -4, 2, 5,  // E
    0, -2, 0, -1, -3, -2, -2, 6,  // G
    -2, 0, 1, -1, -3, 0, 0, -2, 8,  // H
    -1, -3, -3, -3, -1, -3, -3, -4, -3, 4,  // I
    -1, -2, -3, -4, -1, -2, -3, -4, -3, 2, 4,  // L
    -1, 2, 0, -1, -3, 1, 1, -2, -1, -3, -2, 5,  // K
    -1, -1, -2, -3, -1, 0, -2, -3, -2, 1, 2, -1, 5,  // M
    -2, -3, -3, -3, -2, -3, -3, -3, -1, 0, 0, -3, 0, 6,  // F
    -1, -2, -2, -1, -3, -1, -1, -2, -2, -3, -3, -1, -2, -4, 7,  // P
    1, -1, 1, 0, -1, 0, 0, 0, -1, -2, -2, 0, -1, -2, -1, 4,  // S
    0, -1, 0, -1, -1, -1, -1, -2, -2, -1, -1, -1, -1, -2, -1, 1, 5,  // T
    -3, -3, -4, -4, -2, -2, -3, -2, -2, -3, -2, -3, -1, 1, -4, -3, -2, 11,  // W
    -2, -2, -2, -3, -2, -1, -2, -3, 2, -1, -1, -2, -1, 3, -3, -2, -2, 2, 7,  // Y
    0, -3, -3, -3, -1, -2, -2, -3, -3, 3, 1, -2, 1, -1, -2, -2, 0, -3, -1, 4,  // V
    -2, -1, 3, 4, -3, 0, 1, -1, 0, -3, -4, 0, -3, -3, -2, 0, -1, -4, -3, -3, 4,  // B
    -1, 0, 0, 1, -3, 3, 4, -2, 0, -3, -3, 1, -1, -3, -1, 0, -1, -3, -2, -2, 1, 4,  // Z
    0, -1, -1, -1, -2, -1, -1, -1, -1, -1, -1, -1, -1, -1, -2, 0, 0, -2, -1, -1, -1, -1, -1,  // X
    -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4, 1,  // *
};
// clang-format on

// A hundred residues, with each amino acid about as often as in nature.
constexpr std::string_view composition =
    "AAAAAAAARRRRRRNNNNDDDDDCQQQQEEEEEEEGGGGGGGHHIIIIIILLLLLLLLLLKKKKKKMMFFFFPPPPPSSSSSSSTTTTTWYYYVVVVVVV";

constexpr std::uint64_t noise_per_seed = std::uint64_t{1} << 44U;

double uniform_at(std::uint64_t index) { return (noise_at(index) + 1) / 2; }

}  // namespace

std::size_t Sequences::longest() const {
  std::size_t most = 0;
  for (std::size_t i = 0; i < size(); ++i) most = std::max(most, (*this)[i].size());
  return most;
}

std::vector<cl_uchar> Sequences::as_rows(std::size_t first, std::size_t count, std::size_t length) const {
  std::vector<cl_uchar> rows(count * length, CLFFT_END_OF_QUERY);
  for (std::size_t i = 0; i < count && first + i < size(); ++i)
    std::ranges::copy((*this)[first + i], &rows[i * length]);
  return rows;
}

Sequences on_strands(const Sequences& sequences, std::span<const Strand> strands, std::string_view alphabet) {
  const auto complement = [&](cl_uchar code) {
    constexpr std::string_view partners = "TACGSWYRMKVBDHN";
    const std::size_t known = nucleotide_letters.find(alphabet[code]);
    const char partner = known == std::string_view::npos ? alphabet[code] : partners[known];
    const std::size_t place = alphabet.find(partner);
    if (place == std::string_view::npos)
      throw Error("the scoring matrix has {} but not its complement {}", alphabet[code], partner);
    return static_cast<cl_uchar>(place);
  };
  Sequences all;
  for (std::size_t i = 0; i < sequences.size(); ++i) {
    const Sequence given = sequences[i];
    for (const Strand strand : strands) {
      if (strand == Strand::plus)
        all.residues.insert(all.residues.end(), given.begin(), given.end());
      else
        for (std::size_t at = given.size(); at-- > 0;) all.residues.push_back(complement(given[at]));
      all.names.push_back(sequences.names[i]);
      all.offsets.push_back(all.residues.size());
    }
  }
  return all;
}

clfftScoring Scheme::scoring() const {
  return {global ? 1U : 0U, static_cast<cl_uint>(alphabet.size()), matrix.data(), open, extend};
}

Scheme blosum62() {
  Scheme scheme{.alphabet = "ARNDCQEGHILKMFPSTWYVBZX*", .matrix = {}, .open = 11, .extend = 1};
  for (std::size_t row = 0; row < scheme.alphabet.size(); ++row) {
    for (std::size_t column = 0; column < scheme.alphabet.size(); ++column) {
      const auto [low, high] = std::minmax(row, column);
      scheme.matrix.push_back(blosum62_triangle.at(high * (high + 1) / 2 + low));
    }
  }
  return scheme;
}

clfftSwat search_of(const Scheme& scheme, const Sequences& subjects, std::size_t query_length, std::size_t queries) {
  return {sizeof(clfftSwat),        scheme.scoring(), subjects.size(), subjects.offsets.data(),
          subjects.residues.data(), query_length,     queries};
}

std::vector<cl_ulong> random_offsets(std::size_t count, std::uint64_t seed) {
  std::vector<cl_ulong> offsets{0};
  for (std::uint64_t index = seed * noise_per_seed; offsets.size() <= count; index += 2) {
    const double radius = std::sqrt(-2 * std::log(std::max(1e-12, uniform_at(index))));
    const double normal = radius * std::cos(std::numbers::pi * noise_at(index + 1));
    offsets.push_back(offsets.back() + static_cast<cl_ulong>(std::ceil(290 * std::exp(0.7 * normal))));
  }
  return offsets;
}

Sequences random_proteins(std::size_t count, std::uint64_t seed) {
  const std::uint64_t residues_from = seed * noise_per_seed + 2 * count;
  Sequences proteins{.names = {}, .offsets = random_offsets(count, seed), .residues = {}};
  for (std::size_t i = 0; i < count; ++i) proteins.names.push_back(std::to_string(i));
  std::vector<cl_uchar> codes;
  const std::string alphabet = blosum62().alphabet;
  for (const char letter : composition) codes.push_back(static_cast<cl_uchar>(alphabet.find(letter)));
  proteins.residues.resize(proteins.offsets.back());
  in_parallel(proteins.residues.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      proteins.residues[i] = codes[static_cast<std::size_t>(uniform_at(residues_from + i) * 1e9) % codes.size()];
  });
  return proteins;
}

cl_int defined_score(const Scheme& scheme, Sequence query, Sequence subject) {
  constexpr std::int64_t never = std::numeric_limits<std::int64_t>::min() / 2;
  const auto border = [&](std::size_t length) -> std::int64_t {
    return scheme.global && length > 0 ? -scheme.open - static_cast<std::int64_t>(length - 1) * scheme.extend : 0;
  };
  std::vector<std::int64_t> h(subject.size() + 1), f(h.size(), never);
  for (std::size_t j = 0; j < h.size(); ++j) h[j] = border(j);
  std::int64_t best = 0;
  for (std::size_t i = 1; i <= query.size(); ++i) {
    std::int64_t diagonal = std::exchange(h[0], border(i)), e = never;
    for (std::size_t j = 1; j < h.size(); ++j) {
      e = std::max(e - scheme.extend, h[j - 1] - scheme.open);
      f[j] = std::max(f[j] - scheme.extend, h[j] - scheme.open);
      const std::int64_t pair = diagonal + scheme.score(query[i - 1], subject[j - 1]);
      diagonal = std::exchange(h[j], std::max({pair, e, f[j], scheme.global ? never : 0}));
      best = std::max(best, h[j]);
    }
  }
  return static_cast<cl_int>(scheme.global ? h.back() : best);
}

}  // namespace clfft::client
