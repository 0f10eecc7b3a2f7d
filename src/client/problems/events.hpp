#pragma once

#include <clFFT.ops.h>

#include <cstddef>
#include <span>
#include <vector>

namespace clfft::client {

// A stream of events, and the episodes to count in it.
struct EpisodeSearch {
  std::size_t type_count = 0;
  std::vector<cl_uint> types;
  std::vector<double> times;
  double least_gap = 0, most_gap = 0;
  std::vector<std::vector<cl_uint>> episodes;

  // It points into this.
  [[nodiscard]] clfftEpisodes descriptor() const;
  // The episodes as the plan takes them.
  [[nodiscard]] std::vector<cl_uint> rows() const;
};

// Spikes of 64 neurons that fire 20 times a second, partly in chains with delays of 4 to 6 ms. The episodes have four
// types, and every eighth follows such a chain.
[[nodiscard]] EpisodeSearch random_spikes(std::size_t events, std::size_t episodes);

}  // namespace clfft::client
