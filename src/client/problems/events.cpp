#include "problems/events.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "problems/noise.hpp"
#include "system/sizes.hpp"

namespace clfft::client {

clfftEpisodes EpisodeSearch::descriptor() const {
  std::size_t longest = 1;
  for (const std::vector<cl_uint>& episode : episodes) longest = std::max(longest, episode.size());
  return {sizeof(clfftEpisodes), type_count, types.size(), types.data(), times.data(), least_gap, most_gap, longest,
          episodes.size()};
}

std::vector<cl_uint> EpisodeSearch::rows() const {
  const std::size_t length = descriptor().episodeLength;
  std::vector<cl_uint> table(checked_product(episodes.size(), length), CLFFT_END_OF_EPISODE);
  for (std::size_t i = 0; i < episodes.size(); ++i) std::ranges::copy(episodes[i], &table[i * length]);
  return table;
}

EpisodeSearch random_spikes(std::size_t events, std::size_t episodes) {
  constexpr cl_uint neurons = 64;
  constexpr double rate = 20, chained = 0.3;
  std::uint64_t drawn = 0;
  const auto fraction = [&] { return std::abs(noise_at(drawn++)); };
  const auto any_neuron = [&] { return static_cast<cl_uint>(fraction() * neurons) % neurons; };
  const auto successor = [](cl_uint neuron) { return (5 * neuron + 1) % neurons; };

  std::vector<std::pair<double, cl_uint>> spikes;
  const double duration = static_cast<double>(events) / (neurons * rate);
  while (spikes.size() < events) {
    if (spikes.empty() || fraction() >= chained) {
      const double time = duration * fraction();
      spikes.emplace_back(time, any_neuron());
    } else {
      spikes.emplace_back(spikes.back().first + 0.004 + 0.002 * fraction(), successor(spikes.back().second));
    }
  }
  std::ranges::sort(spikes);

  EpisodeSearch search{neurons, {}, {}, 0.004, 0.006, {}};
  for (const auto& [time, neuron] : spikes) {
    search.times.push_back(time);
    search.types.push_back(neuron);
  }
  for (std::size_t i = 0; i < episodes; ++i) {
    std::vector<cl_uint>& episode = search.episodes.emplace_back(1, any_neuron());
    while (episode.size() < 4) episode.push_back(i % 8 == 0 ? successor(episode.back()) : any_neuron());
  }
  return search;
}

}  // namespace clfft::client
