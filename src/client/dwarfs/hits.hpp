#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/named_matrices.hpp"
#include "problems/sequences.hpp"

namespace clfft::client::dwarfs {

struct Hit {
  std::size_t query = 0;
  std::size_t subject = 0;
  cl_int score = 0;
  clfftAlignment place{};
  std::string cigar{};
};

// The best `top` of one query's scores, or all for 0: best first, and equal ones in the database's order.
[[nodiscard]] std::vector<Hit> best_hits(std::size_t query, std::span<const cl_int> scores, std::size_t top);

// What is searched for, in what, and how.
struct Search {
  // Fills in the places and CIGARs, on all cores.
  void align(std::span<Hit> hits) const;
  // The score of the alignment as it is spelled.
  [[nodiscard]] cl_long rescore(const Hit& hit) const;

  [[nodiscard]] std::string table(std::span<const Hit> hits, bool aligned, char separator) const;
  // BLAST's twelve columns, for the hits that align anything.
  [[nodiscard]] std::string blast_table(std::span<const Hit> hits, char separator) const;
  // For people.
  [[nodiscard]] std::string picture(const Hit& hit) const;

  [[nodiscard]] double points(cl_int score) const { return static_cast<double>(score) / scheme.scale; }
  [[nodiscard]] bool is_minus(const Hit& hit) const { return strands[hit.query % strands.size()] == Strand::minus; }

  Scheme scheme;
  Sequences queries;  // Each of the user's, once for each of the strands.
  Sequences subjects;
  Molecule molecule = Molecule::any;
  std::vector<Strand> strands{Strand::plus};
  std::optional<Statistics> statistics{};
};

}  // namespace clfft::client::dwarfs
