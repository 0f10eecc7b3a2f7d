#pragma once

#include <clFFT.ops.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::client {

// Each residue is its letter's place in an alphabet.
using Sequence = std::span<const cl_uchar>;

struct Sequences {
  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] Sequence operator[](std::size_t i) const {
    return Sequence(residues).subspan(offsets[i], offsets[i + 1] - offsets[i]);
  }
  [[nodiscard]] std::size_t longest() const;
  // Some of them as a plan takes its queries. Rows past the last sequence are empty.
  [[nodiscard]] std::vector<cl_uchar> as_rows(std::size_t first, std::size_t count, std::size_t length) const;

  std::vector<std::string> names;
  std::vector<cl_ulong> offsets{0};
  std::vector<cl_uchar> residues;
};

enum class Molecule : std::uint8_t { any, dna };
enum class Strand : std::uint8_t { plus, minus };

// The four bases, and IUPAC's codes for several.
inline constexpr std::string_view nucleotide_letters = "ATGCSWRYKMBVHDN";

// Each sequence once for each of the strands. Its minus strand is its reverse complement.
[[nodiscard]] Sequences on_strands(const Sequences& sequences, std::span<const Strand> strands,
                                   std::string_view alphabet);

// How alignments are scored, in whole numbers.
struct Scheme {
  [[nodiscard]] cl_int score(cl_uchar of_query, cl_uchar of_subject) const {
    return matrix[of_query * alphabet.size() + of_subject];
  }
  // It points into this scheme.
  [[nodiscard]] clfftScoring scoring() const;

  std::string alphabet;
  std::vector<cl_int> matrix;
  cl_int open = 0;
  cl_int extend = 0;
  bool global = false;
  cl_int scale = 1;  // These numbers are so many times the user's.
};

// Local, with open 11 and extend 1.
[[nodiscard]] Scheme blosum62();

// It points into the scheme and the subjects.
[[nodiscard]] clfftSwat search_of(const Scheme& scheme, const Sequences& subjects, std::size_t query_length,
                                  std::size_t queries);

// In the alphabet of blosum62(), with log-normal lengths: the median is 290 and the mean 370.
[[nodiscard]] Sequences random_proteins(std::size_t count, std::uint64_t seed);

// Their offsets alone.
[[nodiscard]] std::vector<cl_ulong> random_offsets(std::size_t count, std::uint64_t seed);

// Gotoh's recurrences, as they are written.
[[nodiscard]] cl_int defined_score(const Scheme& scheme, Sequence query, Sequence subject);

}  // namespace clfft::client
