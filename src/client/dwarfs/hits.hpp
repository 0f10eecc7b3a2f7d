#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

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

  [[nodiscard]] std::string table(std::span<const Hit> hits, bool aligned) const;
  // For people.
  [[nodiscard]] std::string picture(const Hit& hit) const;
  [[nodiscard]] double points(cl_int score) const { return static_cast<double>(score) / scheme.scale; }

  Scheme scheme;
  Sequences queries;
  Sequences subjects;
};

}  // namespace clfft::client::dwarfs
